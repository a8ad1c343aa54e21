// Package ucilines reads files with one game a line, in UCI moves from the start position, as Watkins' upper lines are kept.
package ucilines

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/board/plaintext"
)

// MaxPlies limits a file's moves in all. Watkins' lines for eighteen replies have about 3 million.
const MaxPlies = 100_000_000

// Begins reports whether a text that starts so is such a file: its first line is UCI moves and nothing else.
func Begins(head []byte) bool {
	for text := plaintext.Lines(bytes.NewReader(head)); text.Scan(); {
		if words := wordsOf(text.Text()); len(words) > 0 {
			return !slices.ContainsFunc(words, func(word string) bool {
				_, isMove := board.ParseUCI(word)
				return !isMove
			})
		}
	}
	return false
}

func wordsOf(line string) []string {
	moves, _, _ := strings.Cut(line, "#")
	return strings.Fields(strings.ToLower(moves))
}

// Read skips blank lines, and all from a # to the end of its line.
func Read(r io.Reader, variant board.Variant) ([]board.Line, error) {
	var lines []board.Line
	text, start, plies := plaintext.Lines(r), board.Start(variant), 0
	number := 1
	for ; text.Scan(); number++ {
		words := wordsOf(text.Text())
		if len(words) == 0 {
			continue
		}
		if plies += len(words); len(words) > board.MaxLinePlies || plies > MaxPlies {
			return nil, fmt.Errorf("line %d: the limits are %d plies in a line and %d in a file", number, board.MaxLinePlies, MaxPlies)
		}
		moves, position := make([]board.Move, len(words)), start
		for i, word := range words {
			move, ok := board.ParseUCI(word)
			if !ok || !position.IsLegal(move) {
				return nil, fmt.Errorf("line %d: move %d, %.20q, is no legal %s move in UCI form, such as e2e3", number, i+1, word, variant)
			}
			moves[i] = move
			position.Play(move)
		}
		lines = append(lines, board.Line{Start: start, Moves: moves})
	}
	if err := text.Err(); err != nil {
		return nil, fmt.Errorf("line %d: %w", number, err)
	}
	return lines, nil
}
