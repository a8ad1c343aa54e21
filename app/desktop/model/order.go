package model

import (
	"cmp"
	"slices"

	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/solution"
)

// The columns of the moves table.
const (
	MoveColumn = iota
	resultColumn
	LengthColumn
	BarColumn
	PositionsColumn
	ProofColumn
	RemarkColumn
)

// An Order sorts the moves table. By length it is the solver's: the best move or the toughest defence first.
type Order struct {
	Column   int
	Reversed bool
}

func (o Order) Sorted(rows []solution.Row, branches []watkins.Branch) []solution.Row {
	rows = slices.Clone(rows)
	byProof := func(a, b solution.Row) int {
		return cmp.Compare(BranchOf(branches, b.Move).Size, BranchOf(branches, a.Move).Size)
	}
	// The open moves come together, and the solver has little to order them by.
	isOpen := func(row solution.Row) bool { return row.After.State == solution.Open && !row.Chosen }
	if from := slices.IndexFunc(rows, isOpen); from >= 0 {
		to := from
		for to < len(rows) && isOpen(rows[to]) {
			to++
		}
		slices.SortStableFunc(rows[from:to], byProof)
	}
	slices.SortStableFunc(rows, func(a, b solution.Row) int {
		switch o.Column {
		case MoveColumn:
			return cmp.Compare(a.SAN, b.SAN)
		case resultColumn:
			return cmp.Compare(a.After.State, b.After.State)
		case PositionsColumn:
			return cmp.Compare(b.After.Positions, a.After.Positions)
		case ProofColumn:
			return byProof(a, b)
		default:
			return 0
		}
	})
	if o.Reversed {
		slices.Reverse(rows)
	}
	return rows
}
