package solution

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/tables"
)

// Result says where a position stands, from a few look-ups.
func (s *Scope) Result(position *board.Position) Result {
	result := Result{Winner: s.Winner}
	atLeast := s.AtLeast(position, s.Winner)
	replayed, proven := s.ProvenWin(position)
	if !proven && atLeast == db.Never {
		result.State = Refuted
		return result
	}
	result.AtLeast = atLeast
	claim, claimed := s.unprovenWin(position, proof.Claimed, atLeast)
	switch {
	case proven:
		result.setWin(Proven, replayed)
		if size, counted := s.Tx.Solutions().Size(position, s.Winner, s.Solution.ID); counted {
			result.setSize(size, size.Stamp == s.stamp())
		}
		if claimed && claim.Plies < result.Plies {
			result.ClaimedPlies = claim.Plies
		}
		if atLeast > replayed.Plies {
			result.AtLeast = 0
		}
	case claimed:
		result.setWin(Claimed, claim)
	default:
		if position.Turn() == s.Winner {
			result.Move = s.moveBeingTried(position)
		}
		if assumption, assumed := s.unprovenWin(position, proof.Assumed, 0); assumed {
			result.AssumedPlies = max(assumption.Plies, atLeast)
		}
	}
	result.OnTables = result.OnTables || !proven && s.wasProvenOnTables(position)
	// With a part of the tables, only a walk to the end shows that it is enough.
	if result.OnTables && (!result.PositionsExact || s.TablePieces == 0) {
		result.TablesCommand, result.TablesMissing = s.lackingTables(position, replayed.Basis|claim.Basis)
	}
	return result
}

// lackingTables reports whether a win that rests on tables may lack some, and gives the command that builds them.
func (s *Scope) lackingTables(position *board.Position, basis proof.Basis) (command string, lacking bool) {
	variant := position.Variant()
	var large []tablebase.Material
	if basis&proof.OnLargeTables != 0 {
		large = s.Endings.Lacking(variant)
	} else if basis&proof.OnTables == 0 {
		// A root that is an ending, or one move from one, has left no trace among the facts.
		for _, ending := range append([]board.Position{*position}, board.Successors(position)...) {
			material, fits := tablebase.MaterialOf(&ending)
			if fits && material.IsLarge() && !s.Stock.Usable(material) && !slices.Contains(large, material) {
				large = append(large, material)
			}
		}
	}
	if len(large) == 0 && s.Stock.Complete(variant) {
		return "", false
	}
	return tables.Command(variant, large...), true
}

// wasProvenOnTables recognises a solution whose root is an ending. It has no stored fact, but its size was counted.
func (s *Scope) wasProvenOnTables(position *board.Position) bool {
	if position.Occupied().Count() > tablebase.MostPieces+1 {
		return false
	}
	size, counted := s.Tx.Solutions().Size(position, s.Winner, s.Solution.ID)
	return counted && size.Stored < size.Positions
}

// unprovenWin is the shortest win down to the given trust, if it is not a proof and the bound leaves room for it.
func (s *Scope) unprovenWin(position *board.Position, trust proof.Trust, atLeast board.Plies) (proof.Win, bool) {
	if !s.HasUnproven() {
		return proof.Win{}, false
	}
	win, won := s.WinAt(position, s.Winner, trust)
	return win, won && win.Trust != proof.Proven && win.Plies >= atLeast
}

func (s *Scope) moveBeingTried(position *board.Position) board.Move {
	for _, move := range []board.Move{s.Overrides[position.Key()], s.Tx.Search().WorkMove(position.Key(), s.Winner)} {
		if move == board.NoMove || !position.IsLegal(move) {
			continue
		}
		if next := position.After(move); s.AtLeast(&next, s.Winner) != db.Never {
			return move
		}
	}
	return board.NoMove
}

func (r *Result) setWin(state State, win proof.Win) {
	r.State, r.Move, r.Plies, r.Gate, r.OnTables = state, win.Move, win.Plies, win.Gate, win.Basis&proof.OnTables != 0
	r.PositionsExact = win.Gate == proof.TerminalGate
}

// setSize takes the counts of a walk, and if nothing has changed since, its length and its move too.
func (r *Result) setSize(size db.Size, current bool) {
	r.Positions, r.Stored, r.PositionsExact = size.Positions, size.Stored, current
	if current {
		r.Move, r.OnTables, r.TablesMissing, r.TablesCommand = size.Move, size.Stored < size.Positions, false, ""
		r.setLength(size.Plies)
	}
}

func (r *Result) setLength(plies board.Plies) {
	r.Plies, r.PliesAsStored = plies, false
	if r.ClaimedPlies >= plies {
		r.ClaimedPlies = 0
	}
}

// sourceOf says on whose word the longest unproven line below a position ends, or is empty.
func (s *Scope) sourceOf(position board.Position, state State) string {
	trust := proof.Assumed
	if state == Claimed {
		trust = proof.Claimed
	}
	// The clock runs along the line, so it ends.
	for {
		win, found := s.unprovenWin(&position, trust, 0)
		switch {
		case !found:
			return ""
		case facts.IsUnprovenLeaf(win):
			return s.Tx.Facts().Source(position.Key(), win.Trust)
		case position.Turn() == s.Winner:
			position.Play(win.Move)
			continue
		}
		var longest board.Plies
		for _, defended := range board.Successors(&position) {
			if below, unproven := s.unprovenWin(&defended, trust, 0); unproven && below.Plies > longest {
				position, longest = defended, below.Plies
			}
		}
	}
}

// Sharpen makes a proven result's length exact if that is quick, and reports whether it is.
func (s *Scope) Sharpen(ctx context.Context, position *board.Position, result *Result, limit board.Positions) (exact bool, err error) {
	if result.State != Proven || result.PositionsExact {
		return result.State == Proven, nil
	}
	if plies, exact := s.ExactLength(position); exact {
		result.setLength(plies)
		return true, nil
	}
	measured, err := s.measure(ctx, position, limit)
	if measured != nil {
		result.setSize(measured.size, true)
	}
	return measured != nil, err
}
