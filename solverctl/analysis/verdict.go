// Package analysis says who wins a position and each of its moves, and where a game was thrown away.
//
// A search only adds proofs to the store. Verdicts are then read from the store and the tables, so none can rest on an
// estimate, or on a refutation, which cannot be replayed.
package analysis

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/solverctl/facts"
)

// An Analyser works on one database. It takes no lock, so a run may be going on.
type Analyser struct {
	Facts  *facts.Store
	Prover func() (*prover.Prover, error)
}

// A Verdict is what is proven of a position, for both sides.
type Verdict struct {
	// Outcome is that of best play, or Ongoing while it is open.
	Outcome board.Outcome
	// Plies is the length of a win. A shorter one may exist.
	Plies board.Plies
	// safe marks each side that is proven not to lose.
	safe [2]bool
}

var drawn = Verdict{Outcome: board.Draw, safe: [2]bool{true, true}}

// Win is the verdict of a proven win.
func Win(winner board.Color, plies board.Plies) Verdict {
	v := Verdict{Outcome: board.WinFor(winner), Plies: plies}
	v.safe[winner] = true
	return v
}

// Open reports whether the outcome is not known.
func (v Verdict) Open() bool { return v.Outcome == board.Ongoing }

// Wins reports whether a side is proven to win.
func (v Verdict) Wins(side board.Color) bool { return v.Outcome == board.WinFor(side) }

// Holds reports whether a side is proven not to lose.
func (v Verdict) Holds(side board.Color) bool { return v.safe[side] }

// Winner is false for a draw and while the position is open.
func (v Verdict) Winner() (board.Color, bool) {
	if v.Wins(board.White) {
		return board.White, true
	}
	return board.Black, v.Wins(board.Black)
}

func verdictOfSafety(safe [2]bool) Verdict {
	if safe[board.White] && safe[board.Black] {
		return drawn
	}
	return Verdict{safe: safe}
}

// earlier is the verdict of the move that leads to the position.
func (v Verdict) earlier() Verdict {
	if _, won := v.Winner(); won {
		v.Plies++
	}
	return v
}

// orBy adds to the verdict of a position what one of its moves shows.
func (v Verdict) orBy(mover board.Color, move Verdict, forced bool) Verdict {
	switch {
	case move.Wins(mover) && (!v.Wins(mover) || move.Plies < v.Plies), v.Open() && forced && !move.Open():
		return move
	case !v.Open():
		return v
	}
	v.safe[mover] = v.safe[mover] || move.safe[mover]
	v.safe[mover.Other()] = v.safe[mover.Other()] || forced && move.safe[mover.Other()]
	return verdictOfSafety(v.safe)
}

// verdictAt reads a position and its successors.
func verdictAt(l *facts.Ledger, position *board.Position) Verdict {
	if v := storedVerdict(l, position); !v.Open() {
		return v
	}
	waiting := position.Turn().Other()
	if win, won := l.WinAt(position, waiting, proof.Proven); won {
		return Win(waiting, win.Plies)
	}
	// A refutation proves nothing, but says where a look one move further may pay.
	if l.BoundAt(position, waiting) == db.Never {
		for _, move := range position.Moves() {
			if win, won := l.MinimaxGate(position, move, proof.Proven); won {
				return Win(position.Turn(), win.Plies)
			}
		}
	}
	return verdictOfSafety(safetyBelow(l, position))
}

// storedVerdict reads the position alone.
func storedVerdict(l *facts.Ledger, position *board.Position) Verdict {
	mover := position.Turn()
	switch position.Outcome() {
	case board.Draw:
		return drawn
	case board.WinFor(mover.Other()):
		return Win(mover.Other(), 0)
	default:
	}
	switch ending := l.Probe(position); ending.Result {
	case enginepool.EndingLoss:
		if position.Outcome() == board.Ongoing {
			return Win(mover.Other(), ending.Plies)
		}
	case enginepool.EndingDraw, enginepool.EndingCursedWin, enginepool.EndingBlessedLoss:
		return drawn
	case enginepool.EndingWin, enginepool.EndingUnknown:
	}
	if win, won := l.WinAt(position, mover, proof.Proven); won {
		return Win(mover, win.Plies)
	}
	return Verdict{}
}

// capturesFollowed is from how many pieces above the tables forced captures are followed into them.
const capturesFollowed = 3

// safetyBelow finds the sides that cannot lose by the tables and the stored wins, a move on.
func safetyBelow(l *facts.Ledger, position *board.Position) (safe [2]bool) {
	mover, next := position.Turn(), board.Successors(position)
	safe[mover.Other()] = true
	for i := range next {
		after := storedVerdict(l, &next[i])
		if after.Open() && mustCaptureNearTables(l, &next[i]) {
			after.safe = safetyBelow(l, &next[i])
		}
		safe[mover] = safe[mover] || after.safe[mover]
		safe[mover.Other()] = safe[mover.Other()] && after.safe[mover.Other()]
	}
	return safe
}

func mustCaptureNearTables(l *facts.Ledger, position *board.Position) bool {
	if position.Variant() != board.Antichess || position.Occupied().Count() > l.TablePieces+capturesFollowed {
		return false
	}
	_, captures := position.CountAntichessMoves()
	return captures
}
