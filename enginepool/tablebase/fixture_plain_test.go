//go:build !race

package tablebase

// Between them these have cursed wins, wins of over 100 plies, twins, two against two, and promotions.
var testedMaterials = append(UpTo(3), materials("KBNvK", "KKNvK", "KQRvK", "KPPvK", "BBvBB", "NNNvR")...)

const fewerTables = false
