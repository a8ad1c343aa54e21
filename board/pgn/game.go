// Package pgn reads and writes antichess and atomic games in PGN, with variations and comments.
//
// Every move that is read has been found legal. Any text can be written into a tag or a comment, and stays there.
package pgn

import (
	"slices"
	"strings"

	"lastpiece/board"
)

// A Game is a tree of moves with its tags.
type Game struct {
	// Tags leaves out Variant, FEN, SetUp and Result, which Start and Result stand for.
	Tags  []Tag
	Start board.Position
	// Comments stand before the first move.
	Comments []string
	// Moves are the first moves: the main line's, then those of its variations.
	Moves  []*Node
	Result Result
}

// A Tag is a line such as [Event "Club night"].
type Tag struct{ Name, Value string }

// A Node is a move and what follows it.
type Node struct {
	Move board.Move
	NAGs []NAG
	// Before holds the comments that open a variation; Comments, those after the move.
	Before, Comments []string
	// Next are the replies: the main line's, then those of its variations.
	Next []*Node
}

// A NAG is a numeric annotation glyph. The marks ! ? !! ?? !? and ?! are read as 1 to 6.
type NAG uint8

// IsFaulted reports whether the move is marked ?, ?? or ?!.
func (n *Node) IsFaulted() bool {
	const mistake, blunder, dubious NAG = 2, 4, 6
	return slices.Contains(n.NAGs, mistake) || slices.Contains(n.NAGs, blunder) || slices.Contains(n.NAGs, dubious)
}

// A Result is what a game's record says of its end, which may have come by resignation or on time.
type Result uint8

// The four results.
const (
	Unfinished Result = iota
	WhiteWon
	BlackWon
	Drawn
)

const decimalDraw = "0.5-0.5"

var resultTexts = [...]string{Unfinished: "*", WhiteWon: "1-0", BlackWon: "0-1", Drawn: "1/2-1/2"}

// String is the result as PGN writes it.
func (r Result) String() string { return resultTexts[r] }

func parseResult(text string) (Result, bool) {
	if text == "½-½" || text == decimalDraw {
		return Drawn, true
	}
	result := slices.Index(resultTexts[:], text)
	return Result(max(result, 0)), result >= 0
}

// Tag gives the value of the first tag of that name, in any letter case, or "".
func (g *Game) Tag(name string) string {
	for _, tag := range g.Tags {
		if strings.EqualFold(tag.Name, name) {
			return tag.Value
		}
	}
	return ""
}

// MainLine is the game without its variations.
func (g *Game) MainLine() board.Line {
	line := board.Line{Start: g.Start}
	for next := g.Moves; len(next) > 0; next = next[0].Next {
		line.Moves = append(line.Moves, next[0].Move)
	}
	return line
}
