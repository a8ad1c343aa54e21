// Package advice asks an engine which move to try in an open position.
//
// It runs the search under the time budget, stores the analysis so that it is not repeated, scores lines again where
// they reach our tables, completes and replays mating lines, and notices what a person should hear of.
// Nothing here closes a position: a Claim is only an offer to the mate-line gate.
package advice

import (
	"fmt"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
)

// A Question asks for the winner's move at the end of a line.
type Question struct {
	// Line leads to a position with the winner to move. What the engine said earlier on it is what to expect here.
	Line board.Line
	// Step, from 0 to budget.MaxStep, buys four times the effort for each.
	Step int
	// Without lists moves that are refuted or given up.
	Without []board.Move
	// Prover is the prover's last answer here, if there is one.
	Prover []enginepool.Candidate
	// Threads is how many threads the engine may use. Zero means one.
	Threads int
	// Hear, which may be nil, is told how the search stands as it goes. It must not block.
	Hear func(Report)
}

// A Report is the best move so far, with its depth and score.
type Report struct {
	Point
	Move board.Move
}

// Advice is an engine's view of a position, for the side to move.
type Advice struct {
	Engine string
	// Nodes is the effort behind the advice, and Spent the part of it that this call paid: none for a stored analysis.
	Nodes, Spent proof.Nodes
	Depth        uci.Depth
	// Candidates are legal moves, the best first. Moves that the engine did not look at closely are missing.
	Candidates []Candidate
	// History is the best score at each depth.
	History []Point
	// Follow says that the first candidate scores so well that it should come before the prover's own choice.
	Follow bool
	// Claim is set when the first candidate's mate has been replayed and is deep enough to trust.
	Claim   *Claim
	Signals []Signal
}

// A Candidate is a move with the engine's line behind it.
type Candidate struct {
	Move board.Move
	// Score is the engine's, unless the line reaches a table position that says otherwise.
	Score uci.Score
	Depth uci.Depth
	// Nodes is the effort of the whole search when it last reported this move.
	Nodes proof.Nodes
	// Line starts with Move.
	Line []board.Move
	// Table is the value of the line at its first table position, counted from its start and for the side to move there.
	Table enginepool.Ending
}

// ScoreText is the score for people: "+3.20", "#12", or what the tables say, as in "table win in 14".
func (c Candidate) ScoreText() string {
	switch {
	case c.Score.Mate != 0 || c.Table.Result == enginepool.EndingUnknown:
		return c.Score.String()
	case c.Table.Result == enginepool.EndingWin || c.Table.Result == enginepool.EndingLoss:
		return fmt.Sprintf("table %s in %d", c.Table.Result, c.Table.Plies.Moves())
	default:
		return "table draw"
	}
}

// A Point is the best score at one depth.
type Point struct {
	Depth uci.Depth
	Score uci.Score
}

// A Claim is an engine's mate whose line is legal and ends in a win. Other defences rest on the engine's word.
type Claim struct {
	// Win takes its lengths from the replayed line.
	proof.Win
	// Line ends with the game, or at a won table position.
	Line []board.Move
}
