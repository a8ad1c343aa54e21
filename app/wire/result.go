// Package wire is the JSON that the command line and the HTTP API have in common.
//
// Its fields are promises to scripts: add to them, but change none.
package wire

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/solution"
)

// A Result is what the manual calls RESULT.
type Result struct {
	State  string `json:"state"`
	Winner string `json:"winner"`
	Move   string `json:"move,omitempty"`
	// Plies is null without a win, since a game that is already won has the length 0.
	Plies          *board.Plies    `json:"plies"`
	PliesAsStored  bool            `json:"plies_as_stored,omitempty"`
	ClaimedPlies   board.Plies     `json:"claimed_plies,omitempty"`
	AssumedPlies   board.Plies     `json:"assumed_plies,omitempty"`
	AtLeast        board.Plies     `json:"at_least"`
	BestPossible   bool            `json:"best_possible"`
	Headline       string          `json:"headline,omitempty"`
	Positions      board.Positions `json:"positions"`
	Stored         board.Positions `json:"stored"`
	PositionsExact bool            `json:"positions_exact"`
	TablesMissing  bool            `json:"tables_missing,omitempty"`
	Nodes          proof.Nodes     `json:"nodes"`
	Seconds        float64         `json:"seconds"`
}

// ResultOf is the result of a position.
func ResultOf(position board.Position, result solution.Result) Result {
	shown := Result{
		State: result.State.String(), Winner: result.Winner.String(), Move: UCI(result.Move),
		PliesAsStored: result.PliesAsStored, ClaimedPlies: result.ClaimedPlies, AssumedPlies: result.AssumedPlies,
		AtLeast: result.AtLeast, BestPossible: result.BestPossible(), Headline: result.Headline(position),
		Positions: result.Positions, Stored: result.Stored, PositionsExact: result.PositionsExact,
		TablesMissing: result.TablesMissing, Nodes: result.Nodes, Seconds: result.Elapsed.Seconds(),
	}
	if result.State.Closed() {
		shown.Plies = &result.Plies
	}
	return shown
}

// UCI is empty for no move, which JSON then leaves out.
func UCI(move board.Move) string {
	if move == board.NoMove {
		return ""
	}
	return move.String()
}
