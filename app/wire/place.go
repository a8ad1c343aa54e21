package wire

import "lastpiece/board"

// A Place names a position in a list, in the forms that the POSITION flags take.
type Place struct {
	Variant string `json:"variant"`
	// FEN is the position itself. Moves lead to it from StartFEN.
	FEN      string `json:"fen"`
	StartFEN string `json:"start_fen"`
	Moves    string `json:"moves"`
	Winner   string `json:"winner"`
}

// PlaceOf names the end of a line.
func PlaceOf(line board.Line, winner board.Color) Place {
	end := line.End()
	return Place{
		Variant: end.Variant().String(), FEN: end.FEN(), StartFEN: line.Start.FEN(), Moves: line.String(), Winner: winner.String(),
	}
}
