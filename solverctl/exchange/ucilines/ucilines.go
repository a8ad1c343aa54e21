// Package ucilines reads and writes files with one game a line, in UCI moves, as Watkins' upper lines are kept.
//
// An exported guide is such a file that says more in its comments. They count only after the line "# lastpiece guide 1".
package ucilines

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"lastpiece/board"
	"lastpiece/board/plaintext"
)

// MaxPlies limits a file's moves in all. Watkins' lines for eighteen replies have about 3 million.
const MaxPlies = 100_000_000

// The words that begin the comments of an exported guide.
const (
	marker      = "lastpiece guide 1"
	variantWord = "variant"
	fenWord     = "fen"
	winnerWord  = "winner"
	tablesWord  = "tables"
	noteWord    = "note"
)

// ErrOtherVariant is for a guide that names another variant than the one that was asked for.
var ErrOtherVariant = errors.New("another variant")

// Begins reports whether a text that starts so is such a file: its first line is UCI moves and nothing else.
func Begins(head []byte) bool {
	for text := plaintext.Lines(bytes.NewReader(head)); text.Scan(); {
		if words, comment := split(text.Text()); len(words) > 0 {
			return !slices.ContainsFunc(words, func(word string) bool {
				_, isMove := board.ParseUCI(word)
				return !isMove
			})
		} else if isMarker(comment) {
			return true
		}
	}
	return false
}

// IsExported reports whether a text that starts so is an exported guide.
func IsExported(head []byte) bool {
	for text := plaintext.Lines(bytes.NewReader(head)); text.Scan(); {
		if words, comment := split(text.Text()); len(words) > 0 || isMarker(comment) {
			return len(words) == 0
		}
	}
	return false
}

func split(line string) (moves, comment []string) {
	before, after, _ := strings.Cut(line, "#")
	return strings.Fields(strings.ToLower(before)), strings.Fields(after)
}

func isMarker(comment []string) bool { return strings.EqualFold(strings.Join(comment, " "), marker) }

// A Game is one line of a file.
type Game struct {
	Moves []board.Move
	// Positions are those before each move, and after the last.
	Positions []board.Position
	// Shared counts the first moves that the line before had too.
	Shared int
	// Exported says that the line is an exported guide's. Only then does it have a Winner, and perhaps Lengths.
	Exported bool
	Winner   board.Color
	// Lengths are those of the wins by the line's last moves of the winner, one each.
	Lengths []board.Plies
	// Tables name the endgame tables beyond the standard set in which the guide's wins may end.
	Tables []string
}

// Read skips blank lines, and all from a # to the end of its line.
func Read(r io.Reader, variant board.Variant) (lines []board.Line, err error) {
	err = Scan(r, variant, func(game *Game) error {
		lines = append(lines, board.Line{Start: game.Positions[0], Moves: slices.Clone(game.Moves)})
		return nil
	})
	return lines, err
}

// Scan is Read for a file of any size. A game is valid until visit returns.
func Scan(r io.Reader, variant board.Variant, visit func(*Game) error) error {
	text, plies := plaintext.Lines(r), 0
	game := Game{Positions: []board.Position{board.Start(variant)}}
	number := 1
	for ; text.Scan(); number++ {
		words, comment := split(text.Text())
		var err error
		if plies += len(words); len(words) > board.MaxLinePlies || plies > MaxPlies {
			err = fmt.Errorf("the limits are %d plies in a line and %d in a file", board.MaxLinePlies, MaxPlies)
		} else if len(words) == 0 {
			err = game.readHeader(comment, variant)
		} else if err = game.readMoves(words); err == nil {
			err = game.readLengths(comment)
		}
		if err != nil {
			// A gzip file that is cut short ends in half a line, which is not the cause.
			return fmt.Errorf("line %d: %w", number, cmp.Or(text.Err(), err))
		}
		if len(words) == 0 {
			continue
		}
		if err := visit(&game); err != nil {
			return err
		}
	}
	if err := text.Err(); err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	return nil
}

func (g *Game) readHeader(comment []string, variant board.Variant) (err error) {
	if isMarker(comment) {
		*g = Game{Positions: []board.Position{board.Start(variant)}, Exported: true}
	}
	if !g.Exported || len(comment) == 0 {
		return nil
	}
	switch value := strings.Join(comment[1:], " "); strings.ToLower(comment[0]) {
	case variantWord:
		named, err := board.ParseVariant(value)
		if err == nil && named != variant {
			err = fmt.Errorf("it is for %w than %s: %s", ErrOtherVariant, variant, named)
		}
		return err
	case fenWord:
		g.Moves, g.Positions = nil, make([]board.Position, 1)
		g.Positions[0], err = board.ParseFEN(variant, value)
	case tablesWord:
		g.Tables = append(g.Tables, comment[1:]...)
	case winnerWord:
		g.Winner, err = board.ParseColor(value)
	}
	return err
}

// readMoves plays only those that the last line did not begin with, which in a guide are few.
func (g *Game) readMoves(words []string) error {
	for g.Shared = 0; g.Shared < min(len(words), len(g.Moves)); g.Shared++ {
		if move, _ := board.ParseUCI(words[g.Shared]); move != g.Moves[g.Shared] {
			break
		}
	}
	g.Moves, g.Positions = g.Moves[:g.Shared], g.Positions[:g.Shared+1]
	for i := g.Shared; i < len(words); i++ {
		position := &g.Positions[i]
		move, ok := board.ParseUCI(words[i])
		if !ok || !position.IsLegal(move) {
			return fmt.Errorf("move %d, %.20q, is no legal %s move in UCI form, such as e2e3", i+1, words[i], position.Variant())
		}
		g.Moves, g.Positions = append(g.Moves, move), append(g.Positions, position.After(move))
	}
	return nil
}

// readLengths takes the numbers that a comment begins with. What follows them is a person's remark.
func (g *Game) readLengths(comment []string) error {
	if g.Lengths = g.Lengths[:0]; !g.Exported {
		return nil
	}
	winnersMoves := len(g.Moves) / 2
	if g.Positions[0].Turn() == g.Winner {
		winnersMoves = len(g.Moves) - winnersMoves
	}
	for _, word := range comment {
		plies, err := strconv.Atoi(word)
		switch {
		case errors.Is(err, strconv.ErrSyntax):
			return nil
		case plies < 1 || plies > board.MaxLinePlies:
			return fmt.Errorf("the length %.20s is not between 1 and %d plies", word, board.MaxLinePlies)
		case len(g.Lengths) == winnersMoves:
			return fmt.Errorf("there are more lengths than %s has moves", g.Winner.Title())
		}
		g.Lengths = append(g.Lengths, board.Plies(plies))
	}
	return nil
}
