// Package assets holds the drawings that are built into the program: the pieces and the icon.
package assets

import (
	"embed"
	"strings"
)

// Icon is the program's icon as a PNG, drawn from icon.svg.
//
//go:embed icon.png
var Icon []byte

//go:embed pieces/*.svg
var pieces embed.FS

// The files hold White's pieces. Black's differ only in the body's two tones, the outline and the engraved details.
var blacken = strings.NewReplacer("#fffefb", "#5a5450", "#ddd5c5", "#2a2624", "#201c1a", "#0e0c0b", "#2b2623", "#e4ddd0")

// PieceSVG is the drawing of a role, such as "knight", in a square of 100 units. It is empty for any other name.
func PieceSVG(role string, black bool) string {
	drawing, err := pieces.ReadFile("pieces/" + role + ".svg")
	if err != nil {
		return ""
	}
	if black {
		return blacken.Replace(string(drawing))
	}
	return string(drawing)
}
