package solution

import (
	"fmt"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
)

// A Target is a position and the side that should win it.
type Target struct {
	// Line leads to the position. It has no moves when the position came as a FEN.
	Line   board.Line
	Winner board.Color
	// Solution names the solution whose pins apply. When it is empty, that is the one that the position lies in.
	Solution string
}

// TargetOf is the root of a solution.
func TargetOf(solution record.Solution) Target {
	return Target{Line: solution.Root, Winner: solution.Winner, Solution: solution.Name}
}

// Then is the target after more moves.
func (t Target) Then(moves ...board.Move) Target {
	t.Line = t.Line.Then(moves...)
	return t
}

// A State says how far a win is settled.
type State uint8

// Running out of time leaves a position Open, never Refuted.
const (
	Open State = iota
	Claimed
	Proven
	Refuted
)

// String is "open", "claimed", "proven" or "refuted".
func (s State) String() string { return [...]string{"open", "claimed", "proven", "refuted"}[s] }

// Closed reports whether the position counts as won, by proof or by claim.
func (s State) Closed() bool { return s == Proven || s == Claimed }

// A Result is what is known about one position for one winner. Lengths count from that position.
type Result struct {
	State  State
	Winner board.Color
	// Move is the winner's move: the winning one, or while the position is open the one being tried.
	// It is NoMove when the defender is to move or none is chosen.
	Move board.Move
	// Plies is the length of a closed win. When proven, it is the length of the certificate.
	Plies board.Plies
	// PliesAsStored says that there is a win within Plies, but that only a long walk could tell the certificate's length.
	PliesAsStored bool
	// ClaimedPlies is set when a claim is shorter than the proof.
	ClaimedPlies board.Plies
	// AssumedPlies is set when the position is open but has a provisional length, on someone's word.
	AssumedPlies board.Plies
	// AtLeast is a length below which there is no win.
	AtLeast board.Plies
	// Positions counts the positions to know, endings played out. It is zero until they have been counted.
	Positions board.Positions
	// Stored is Positions without table positions.
	Stored board.Positions
	// PositionsExact is false when nothing was counted, or the solution may have changed since.
	PositionsExact bool
	// Gate names what closed the position.
	Gate proof.Gate
	// OnTables says that the win rests on endgame tables; TablesMissing that they are not at hand.
	OnTables, TablesMissing bool
	// TablesCommand builds the tables that are missing, if any are.
	TablesCommand string
	// Elapsed and Nodes are the cost of the call that returned the result.
	Elapsed time.Duration
	Nodes   proof.Nodes
}

// BestPossible reports whether the proof is known to be as short as any.
func (r Result) BestPossible() bool { return r.State == Proven && r.AtLeast >= r.Plies }

// HasLowerBound reports whether AtLeast says more than the material alone would.
func (r Result) HasLowerBound() bool {
	const knownWithoutSearch board.Plies = 4
	return r.AtLeast > knownWithoutSearch
}

// Headline is the number of the move on which the longest game from the position ends, as in "#36".
// A provisional one has a question mark. It is empty when there is no length.
func (r Result) Headline(position board.Position) string {
	switch {
	case r.State.Closed():
		return fmt.Sprintf("#%d", position.EndsOnMove(r.Plies))
	case r.AssumedPlies > 0:
		return fmt.Sprintf("#%d?", position.EndsOnMove(r.AssumedPlies))
	}
	return ""
}
