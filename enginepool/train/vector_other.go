//go:build !amd64

package train

var (
	gather    = gatherPortably
	scatter   = scatterPortably
	dots      = dotsPortably
	keepWhere = keepWherePortably
	blend     = blendPortably
	adam      = adamPortably
)
