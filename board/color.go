package board

import (
	"fmt"
	"strings"
)

// A Color is one of the two sides.
type Color uint8

// The two sides.
const (
	White Color = iota
	Black
)

// Other is the opposing side.
func (c Color) Other() Color { return c ^ 1 }

// String is "white" or "black".
func (c Color) String() string { return [...]string{"white", "black"}[c] }

// Title is "White" or "Black".
func (c Color) Title() string { return [...]string{"White", "Black"}[c] }

// ParseColor reads "white" or "black" in any letter case.
func ParseColor(text string) (Color, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "white":
		return White, nil
	case "black":
		return Black, nil
	}
	return White, fmt.Errorf("unknown side %s: use white or black", quote(text))
}
