package cli

import "lastpiece/board"

// placeJSON names a position in a list, in the forms that the POSITION flags take.
type placeJSON struct {
	Variant string `json:"variant"`
	// FEN is the position itself. Moves lead to it from StartFEN.
	FEN      string `json:"fen"`
	StartFEN string `json:"start_fen"`
	Moves    string `json:"moves"`
	Winner   string `json:"winner"`
}

func placeAsJSON(line board.Line, winner board.Color) placeJSON {
	end := line.End()
	return placeJSON{
		Variant: end.Variant().String(), FEN: end.FEN(), StartFEN: line.Start.FEN(), Moves: line.String(), Winner: winner.String(),
	}
}
