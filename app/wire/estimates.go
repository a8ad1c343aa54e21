package wire

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/openwork"
)

// A Forecast is the nodes spent, and the range of those that seem left.
type Forecast struct {
	Spent proof.Nodes `json:"spent"`
	Least proof.Nodes `json:"least"`
	Most  proof.Nodes `json:"most,omitempty"`
}

// A Rival is a move that the search samples beside the one in hand.
type Rival struct {
	Move           string      `json:"move"`
	SAN            string      `json:"san"`
	EstimatedPlies board.Plies `json:"estimated_plies,omitempty"`
	Forecast       Forecast    `json:"forecast"`
	Closed         int         `json:"closed"`
	Defences       int         `json:"defences"`
}

// Estimates are what the search expects of a position.
type Estimates struct {
	Forecast Forecast `json:"forecast,omitzero"`
	Rivals   []Rival  `json:"rivals,omitempty"`
	Guides   []string `json:"guides,omitempty"`
}

// EstimatesOf are those of a position.
func EstimatesOf(position board.Position, estimates openwork.Estimates) Estimates {
	shown := Estimates{Forecast: Forecast(estimates.Forecast), Guides: estimates.Guides}
	for _, rival := range estimates.Rivals {
		shown.Rivals = append(shown.Rivals, Rival{UCI(rival.Move), position.SAN(rival.Move), rival.Plies, Forecast(rival.Forecast), rival.Closed, rival.Defences})
	}
	return shown
}

// OpenReplies are those of an unfinished solution, each as UCI moves from the position that was asked about.
func OpenReplies(from board.Line, parts openwork.Parts) (lines []string) {
	for _, move := range parts.Open {
		lines = append(lines, board.Line{Start: from.End(), Moves: parts.Fork.Then(move).Moves[len(from.Moves):]}.UCI())
	}
	return lines
}
