package board

import (
	"fmt"
	"strings"
)

// A Variant is a set of rules. Its values are stored in users' files.
type Variant uint8

// The variants that Lastpiece plays.
const (
	Antichess Variant = iota
	Atomic
)

// String is "antichess" or "atomic".
func (v Variant) String() string { return [...]string{"antichess", "atomic"}[v] }

// Title is the name that Lichess expects in a Variant tag.
func (v Variant) Title() string { return [...]string{"Antichess", "Atomic"}[v] }

// ParseVariant reads "antichess" or "atomic" in any letter case.
func ParseVariant(text string) (Variant, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "antichess":
		return Antichess, nil
	case "atomic":
		return Atomic, nil
	}
	return Antichess, fmt.Errorf("unknown variant %s: use antichess or atomic", quote(text))
}

// Promotions lists what a pawn may become. The caller must not change the list.
func (v Variant) Promotions() []Role {
	if v == Atomic {
		return promotions[:4]
	}
	return promotions[:]
}

var promotions = [...]Role{Queen, Rook, Bishop, Knight, King}
