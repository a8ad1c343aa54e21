//go:build race

package tablebase

// The race detector slows the generator down twentyfold.
var testedMaterials = materials("KRvK", "NPvP", "BBvK", "KvP", "RvP", "PvP", "atomic-KPvK")
