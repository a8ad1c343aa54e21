package analysis

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/facts"
)

// An Analysis is the verdict on a position and on each legal move.
type Analysis struct {
	Position board.Position
	Verdict
	// Moves come best first, for the side to move.
	Moves []Move
}

// A Move has a verdict whose length counts the move itself.
type Move struct {
	Move board.Move
	Verdict
	// Estimate is zero unless the move is open and has been searched.
	Estimate Estimate
}

// Look reads what the file and the tables hold. It searches nothing, so it is cheap enough for every click.
func (a *Analyser) Look(ctx context.Context, position board.Position) (analysis Analysis, err error) {
	err = a.Facts.Read(ctx, func(l *facts.Ledger) error {
		analysis = analysisAt(l, position)
		return nil
	})
	return analysis, err
}

func analysisAt(l *facts.Ledger, position board.Position) Analysis {
	analysis := Analysis{Position: position, Verdict: storedVerdict(l, &position)}
	if position.Outcome() != board.Ongoing {
		return analysis
	}
	mover, othersSafe := position.Turn(), true
	stored, _ := l.WinAt(&position, mover, proof.Proven)
	for _, move := range position.Moves() {
		judged := Move{Move: move, Verdict: verdictAt(l, new(position.After(move))).earlier()}
		if move == stored.Move && judged.Open() {
			// The win rests on tables that are not at hand.
			judged.Verdict = Win(mover, stored.Plies)
		}
		analysis.Moves = append(analysis.Moves, judged)
		analysis.Verdict = analysis.orBy(mover, judged.Verdict, false)
		othersSafe = othersSafe && judged.safe[mover.Other()]
	}
	analysis.sort()
	switch best := analysis.Moves[0]; {
	case !analysis.Open():
	case best.Wins(mover.Other()):
		analysis.Verdict = best.Verdict
	default:
		analysis.safe[mover.Other()] = othersSafe
		analysis.Verdict = verdictOfSafety(analysis.safe)
	}
	return analysis
}

// With gives the open moves their estimates, and orders them by those.
func (a Analysis) With(estimates Estimates) Analysis {
	a.Moves = slices.Clone(a.Moves)
	for i, move := range a.Moves {
		if move.Open() {
			a.Moves[i].Estimate = estimates[move.Move]
		}
	}
	a.sort()
	return a
}

// Of is the zero Move for one that is not legal.
func (a Analysis) Of(move board.Move) Move {
	if at := slices.IndexFunc(a.Moves, func(m Move) bool { return m.Move == move }); at >= 0 {
		return a.Moves[at]
	}
	return Move{}
}

// Best is a move that keeps a settled position's outcome: the shortest win, a draw or the longest defence. While the
// position is open it is NoMove.
func (a Analysis) Best() board.Move {
	if at := slices.IndexFunc(a.Moves, func(m Move) bool { return m.Outcome == a.Outcome }); at >= 0 && !a.Open() {
		return a.Moves[at].Move
	}
	return board.NoMove
}

func (a Analysis) sort() {
	slices.SortStableFunc(a.Moves, func(x, y Move) int { return Compare(a.Position.Turn(), x, y) })
}

// Compare puts a side's better move first: wins from the shortest, open moves that lean its way, draws, the other
// open moves, and losses from the longest.
func Compare(mover board.Color, a, b Move) int {
	rank := func(m Move) (class int, within float64) {
		favourite, clearly := m.Estimate.Favourite()
		switch lean := m.Estimate.lean(mover); {
		case m.Wins(mover):
			return 0, float64(m.Plies)
		case m.Wins(mover.Other()):
			return 5, -float64(m.Plies)
		case !m.Open():
			return 2, 0
		case !clearly:
			return 3, -lean
		case favourite == mover:
			return 1, -lean
		default:
			return 4, -lean
		}
	}
	classA, withinA := rank(a)
	classB, withinB := rank(b)
	return cmp.Or(cmp.Compare(classA, classB), cmp.Compare(withinA, withinB))
}

// bestPlay is a move and, if a side then wins, the game to its end against the longest defence.
func bestPlay(l *facts.Ledger, position board.Position, first Move) []board.Move {
	moves := []board.Move{first.Move}
	for len(moves) < int(first.Plies) {
		position.Play(moves[len(moves)-1])
		stored, _ := l.WinAt(&position, position.Turn(), proof.Proven)
		next := stored.Move
		if next == board.NoMove {
			next = analysisAt(l, position).Best()
		}
		if next == board.NoMove {
			break
		}
		moves = append(moves, next)
	}
	return moves
}
