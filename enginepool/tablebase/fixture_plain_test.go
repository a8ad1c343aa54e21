//go:build !race

package tablebase

import (
	"slices"

	"lastpiece/board"
)

// Between them these have cursed wins, wins of over 100 plies, twins, two against two, and promotions.
var testedMaterials = slices.Concat(UpTo(board.Antichess, 3), materials("KBNvK", "KKNvK", "KQRvK", "KPPvK", "BBvBB", "NNNvR"),
	UpTo(board.Atomic, 3), materials("atomic-KBvKB", "atomic-KNNvK", "atomic-KRvKN"))
