//go:build race

package tablebase

// The race detector slows the generator down twentyfold.
var testedMaterials = materials("KRvK", "NPvP", "BBvK", "KvP", "RvP", "PvP", "atomic-KPvK")

// fewerTables skips the tests that need others. They run without the race detector.
const fewerTables = true
