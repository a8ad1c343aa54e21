package solverctl

import (
	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool/tablebase"
)

// result says where a position stands, from a few look-ups.
func (s *scope) result(position *board.Position) Result {
	result := Result{Winner: s.winner}
	atLeast := s.atLeast(position, s.winner)
	proof, proven := s.provenWin(position)
	if !proven && atLeast == db.Never {
		result.State = Refuted
		return result
	}
	result.AtLeast = atLeast
	claim, claimed := s.unprovenWin(position, db.Claimed, atLeast)
	switch {
	case proven:
		result.setWin(Proven, proof)
		if size, counted := s.tx.Size(position, s.winner, s.solution.ID); counted {
			result.setSize(size, size.Stamp == s.stamp())
		}
		if claimed && claim.Plies < result.Plies {
			result.ClaimedPlies = claim.Plies
		}
		if atLeast > proof.Plies {
			result.AtLeast = 0
		}
	case claimed:
		result.setWin(Claimed, claim)
	default:
		if position.Turn() == s.winner {
			result.Move = s.moveBeingTried(position)
		}
		if assumption, assumed := s.unprovenWin(position, db.Assumed, 0); assumed {
			result.AssumedPlies = max(assumption.Plies, atLeast)
		}
	}
	result.OnTables = result.OnTables || !proven && s.wasProvenOnTables(position)
	// With a part of the tables, only a walk to the end shows that it is enough.
	result.TablesMissing = result.OnTables && (s.tablePieces == 0 || !s.allTables && !result.PositionsExact)
	return result
}

// wasProvenOnTables recognises a solution whose root is an ending. It has no stored fact, but its size was counted.
func (s *scope) wasProvenOnTables(position *board.Position) bool {
	if position.Occupied().Count() > tablebase.MostPieces+1 {
		return false
	}
	size, counted := s.tx.Size(position, s.winner, s.solution.ID)
	return counted && size.Stored < size.Positions
}

// unprovenWin is the shortest win down to the given trust, if it is not a proof and the bound leaves room for it.
func (s *scope) unprovenWin(position *board.Position, trust db.Trust, atLeast board.Plies) (db.Win, bool) {
	if !s.hasHearsay() {
		return db.Win{}, false
	}
	win, won := s.winAt(position, s.winner, trust)
	return win, won && win.Trust != db.Proven && win.Plies >= atLeast
}

func (s *scope) moveBeingTried(position *board.Position) board.Move {
	for _, move := range []board.Move{s.overrides[position.Key()], s.tx.WorkMove(position.Key(), s.winner)} {
		if move == board.NoMove || !position.IsLegal(move) {
			continue
		}
		if next := position.After(move); s.atLeast(&next, s.winner) != db.Never {
			return move
		}
	}
	return board.NoMove
}

func (r *Result) setWin(state State, win db.Win) {
	r.State, r.Move, r.Plies, r.Gate, r.OnTables = state, win.Move, win.Plies, win.Gate, win.Basis&db.OnTables != 0
	r.PositionsExact = win.Gate == db.TerminalGate
}

// setSize takes the counts of a walk, and if nothing has changed since, its length and its move too.
func (r *Result) setSize(size db.Size, current bool) {
	r.Positions, r.Stored, r.PositionsExact = size.Positions, size.Stored, current
	if current {
		r.Move, r.OnTables, r.TablesMissing = size.Move, size.Stored < size.Positions, false
		r.setLength(size.Plies)
	}
}

func (r *Result) setLength(plies board.Plies) {
	if r.Plies = plies; r.ClaimedPlies >= plies {
		r.ClaimedPlies = 0
	}
}
