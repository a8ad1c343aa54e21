package book

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lastpiece/board"
)

// ErrDataFile is returned by OpeningOf for a file that holds an engine's results or overrides, and is no book.
var ErrDataFile = errors.New("this is one of a solution's data files: give its folder or its .spec file instead")

// The words that follow the opening in the name of a book, and those that mark a data file.
var (
	bookWords = []string{"up", "short", "merge"}
	dataWords = []string{"pos", "alt", "multi", "sol", "eg"}
)

func wordsOfName(path string) []string {
	name := filepath.Base(path)
	return strings.Split(strings.TrimSuffix(name, filepath.Ext(name)), "_")
}

// OpeningOf reads the opening from the name of a book, such as "e3_c5_up.bin".
func OpeningOf(path string) (board.Line, error) {
	words := wordsOfName(path)
	for len(words) > 0 && slices.Contains(bookWords, strings.ToLower(words[len(words)-1])) {
		words = words[:len(words)-1]
	}
	opening, err := parseMoves(board.Start(board.Antichess), strings.Join(words, " "))
	switch {
	case len(words) > 2 && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(dataWords, word) }):
		return board.Line{}, ErrDataFile
	case err == nil && len(opening.Moves) == 0:
		return board.Line{}, errors.New("it holds no moves")
	}
	return opening, err
}

// IsShort reports whether a book's name says that its easy ends are left out.
func IsShort(path string) bool {
	return slices.ContainsFunc(wordsOfName(path), func(word string) bool { return strings.EqualFold(word, "short") })
}

func parseMoves(start board.Position, text string) (board.Line, error) {
	line, err := board.ParseLine(start, strings.ReplaceAll(text, "_", " "))
	if end := line.End(); err == nil && end.Outcome() != board.Ongoing {
		return board.Line{}, fmt.Errorf("the game is over after %s", line)
	}
	return line, err
}
