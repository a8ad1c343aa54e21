package wire

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/analysis"
)

// A Verdict says who is proven to win.
type Verdict struct {
	// Winner is "white", "black" or "draw", or null while that is open.
	Winner *string `json:"winner"`
	// Plies is null without a win.
	Plies *board.Plies `json:"plies"`
}

// An Analysis is a position with the verdict on each legal move, the best first.
type Analysis struct {
	Variant string `json:"variant"`
	FEN     string `json:"fen"`
	Verdict
	Moves []JudgedMove `json:"moves"`
}

// A JudgedMove has a length that counts the move itself.
type JudgedMove struct {
	Move string `json:"move"`
	SAN  string `json:"san"`
	Verdict
	Estimate *Estimate `json:"estimate,omitempty"`
}

// An Estimate is the prover's opinion of an open move.
type Estimate struct {
	// Likely is "white", "black", "draw" or "unclear".
	Likely string `json:"likely"`
	// Nodes is the rough work left to prove the likely side's win.
	Nodes proof.Nodes `json:"nodes,omitempty"`
}

// VerdictOf is the JSON of a verdict.
func VerdictOf(verdict analysis.Verdict) (shown Verdict) {
	if !verdict.Open() {
		shown.Winner = new(verdict.Outcome.String())
	}
	if _, won := verdict.Winner(); won {
		shown.Plies = &verdict.Plies
	}
	return shown
}

// AnalysisOf is the JSON of an analysis.
func AnalysisOf(found analysis.Analysis) Analysis {
	position := found.Position
	shown := Analysis{position.Variant().String(), position.FEN(), VerdictOf(found.Verdict), make([]JudgedMove, len(found.Moves))}
	for i, move := range found.Moves {
		shown.Moves[i] = JudgedMove{UCI(move.Move), position.SAN(move.Move), VerdictOf(move.Verdict), estimateOf(move.Estimate)}
	}
	return shown
}

func estimateOf(estimate analysis.Estimate) *Estimate {
	switch side, clearly := estimate.Favourite(); {
	case !estimate.Known():
		return nil
	case estimate.Drawish():
		return &Estimate{Likely: board.Draw.String()}
	case clearly:
		return &Estimate{side.String(), estimate.Work(side)}
	}
	return &Estimate{Likely: "unclear"}
}
