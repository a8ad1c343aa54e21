package pgn

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"lastpiece/board"
)

// lineWidth is where movetext wraps. A comment is never broken, since its line breaks are part of its text.
const lineWidth = 80

// Write writes a game and a blank line, so that another can follow. It refuses an illegal move or a bad tag name.
func Write(w io.Writer, game *Game) error {
	out := writer{Writer: bufio.NewWriter(w)}
	for _, tag := range game.Tags {
		if tag.Name == "" || strings.TrimFunc(tag.Name, isTagNameLetter) != "" {
			return fmt.Errorf("%.40q cannot name a tag", tag.Name)
		}
		if !isDerivedTag(tag.Name) {
			out.tag(tag.Name, tag.Value)
		}
	}
	out.tag("Result", game.Result.String())
	out.tag("Variant", game.Start.Variant().Title())
	if game.Start != board.Start(game.Start.Variant()) {
		out.tag("FEN", game.Start.FEN())
		out.tag("SetUp", "1")
	}
	out.text("\n")
	out.comments(game.Comments)
	if err := out.line(game.Start, game.Moves, true); err != nil {
		return err
	}
	out.word(game.Result.String())
	out.text("\n\n")
	return out.Flush()
}

// A writer leaves its errors to Flush, which bufio makes report the first.
type writer struct {
	*bufio.Writer
	column int
}

func (w *writer) text(text string) { _, _ = w.WriteString(text) }

func (w *writer) tag(name, value string) {
	w.text("[" + name + ` "` + escapeQuotes.Replace(oneLine(value)) + "\"]\n")
}

func (w *writer) word(word string) {
	switch {
	case w.column > 0 && w.column+1+len(word) > lineWidth:
		w.text("\n")
		w.column = 0
	case w.column > 0:
		w.text(" ")
		w.column++
	}
	w.text(word)
	w.column += len(word)
}

func (w *writer) comments(comments []string) {
	for _, comment := range comments {
		// The space keeps a line of the comment from passing for a tag, an escape line or the gap between two games.
		w.word("{ " + tidyComment(hideBraces.Replace(comment), "\n ") + " }")
	}
}

// line writes a list of alternatives and all that follows them.
func (w *writer) line(position board.Position, choices []*Node, numbered bool) error {
	for ; len(choices) > 0; choices = choices[0].Next {
		if err := w.move(&position, choices[0], numbered); err != nil {
			return err
		}
		for i := 1; i < len(choices); i++ {
			w.word("(")
			if err := w.line(position, choices[i:i+1], true); err != nil {
				return err
			}
			w.word(")")
		}
		numbered = len(choices) > 1 || len(choices[0].Comments) > 0
		position.Play(choices[0].Move)
	}
	return nil
}

func (w *writer) move(position *board.Position, node *Node, numbered bool) error {
	if !position.IsLegal(node.Move) {
		return fmt.Errorf("%s is %w in %s", node.Move, board.ErrIllegalMove, position.FEN())
	}
	w.comments(node.Before)
	if numbered || len(node.Before) > 0 || position.Turn() == board.White {
		w.word(position.NumberedSAN(node.Move))
	} else {
		w.word(position.SAN(node.Move))
	}
	for _, nag := range node.NAGs {
		w.word("$" + strconv.Itoa(int(nag)))
	}
	w.comments(node.Comments)
	return nil
}
