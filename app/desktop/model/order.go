package model

import (
	"cmp"
	"slices"

	"lastpiece/board"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/shipped"
	"lastpiece/solverctl/solution"
)

// The columns of the moves table.
const (
	MoveColumn = iota
	ResultColumn
	LengthColumn
	BarColumn
	PositionsColumn
	ProofColumn
	RemarkColumn
)

// An Order sorts the moves table. By result, the best move for the side to move comes first.
type Order struct {
	Column   int
	Reversed bool
}

// A Row is a move as the solution sees it, with its verdict for both sides.
type Row struct {
	solution.Row
	Judged analysis.Move
}

// Sorted joins a view's rows with the analysis of its position.
func (o Order) Sorted(view solution.View, found analysis.Analysis, branches []watkins.Branch) []Row {
	rows, mover := make([]Row, len(view.Rows)), found.Position.Turn()
	for i, row := range view.Rows {
		rows[i] = Row{row, found.Of(row.Move)}
		if row.After.State == solution.Proven {
			// The solution's own moves may make the win longer than the shortest that is stored.
			rows[i].Judged.Verdict = analysis.Win(view.Winner, row.After.Plies+1)
		}
	}
	byProof := func(a, b Row) int {
		return cmp.Compare(BranchOf(branches, b.Move).Size, BranchOf(branches, a.Move).Size)
	}
	slices.SortStableFunc(rows, func(a, b Row) int {
		order := cmp.Compare(a.tier(mover), b.tier(mover))
		if order == 0 && a.tier(mover) == unsettledTier {
			order = byProof(a, b)
			if mover != view.Winner {
				order = cmp.Or(order, shipped.LongestFirst(a.Row, b.Row))
			}
		}
		return cmp.Or(order, analysis.Compare(mover, a.Judged, b.Judged))
	})
	slices.SortStableFunc(rows, func(a, b Row) int {
		switch o.Column {
		case MoveColumn:
			return cmp.Compare(a.SAN, b.SAN)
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

const unsettledTier = 4

// tier puts the solution's move first among its like, and a claim between the open moves and the proven ones.
func (r Row) tier(mover board.Color) int {
	own := r.After.Winner == mover
	return slices.Index([]bool{
		r.Judged.Wins(mover) && r.Chosen,
		r.Judged.Wins(mover),
		r.Judged.Open() && own && r.After.State == solution.Claimed,
		r.Judged.Open() && r.Chosen,
		!r.Judged.Wins(mover.Other()) && r.After.State != solution.Claimed && (!own || !r.Judged.Open() || r.After.State != solution.Refuted),
		r.Judged.Open(),
		true,
	}, true)
}
