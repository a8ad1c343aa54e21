//go:build race

package tablebase

// The race detector slows the generator down twentyfold.
var testedMaterials = materials("KRvK", "BBvK", "KvP", "RvP", "PvP")
