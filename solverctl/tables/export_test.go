package tables

const (
	DeferredProbes = deferredProbes
	NodeTime       = nodeTime
)
