// Package assets holds the drawings that are built into the program: the pieces and the icon.
package assets

import (
	"embed"
	"strings"

	"lastpiece/board"
)

// Icon is the program's icon as a PNG, drawn from icon.svg.
//
//go:embed icon.png
var Icon []byte

//go:embed pieces/*.svg
var pieces embed.FS

// The files hold White's pieces. Black's differ only in the body's two tones, the outline and the engraved details.
var blacken = strings.NewReplacer("#fffefb", "#5a5450", "#ddd5c5", "#2a2624", "#201c1a", "#0e0c0b", "#2b2623", "#e4ddd0")

// PieceSVG is the drawing of a piece in a square of 100 units. It is empty for the zero Piece.
func PieceSVG(piece board.Piece) string {
	drawing, err := pieces.ReadFile("pieces/" + piece.Role.String() + ".svg")
	if err != nil {
		return ""
	}
	if piece.Color == board.Black {
		return blacken.Replace(string(drawing))
	}
	return string(drawing)
}
