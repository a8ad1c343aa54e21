package solverctl

import "lastpiece/enginepool"

// tables are the endgame tables at hand.
type tables struct{}

func openTables(Options) (*tables, error) { return &tables{}, nil }

func (*tables) close() error { return nil }

// endgames is nil when tables are switched off.
func (*tables) endgames() enginepool.Endgames { return nil }

// count is the number of tables at hand. A size that was counted with another number is out of date.
func (*tables) count() int { return 0 }
