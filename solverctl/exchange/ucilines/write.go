package ucilines

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"lastpiece/board"
)

// A Header begins an exported guide.
type Header struct {
	Start  board.Position
	Winner board.Color
	// Tables are as in Game.
	Tables []string
	// Notes are for people, and may have several lines each.
	Notes []string
}

// WriteHeader comes before the guide's games.
func WriteHeader(out io.Writer, h Header) error {
	header := []string{marker, variantWord + " " + h.Start.Variant().String(), winnerWord + " " + h.Winner.String()}
	if h.Start != board.Start(h.Start.Variant()) {
		header = append(header, fenWord+" "+h.Start.FEN())
	}
	if len(h.Tables) > 0 {
		header = append(header, tablesWord+" "+strings.Join(h.Tables, " "))
	}
	for _, note := range h.Notes {
		for line := range strings.FieldsFuncSeq(note, func(r rune) bool { return r == '\n' || r == '\r' }) {
			header = append(header, noteWord+" "+line)
		}
	}
	_, err := fmt.Fprintf(out, "# %s\n", strings.Join(header, "\n# "))
	return err
}

// WriteGame writes a line of an exported guide, with the lengths of the wins by its last moves of the winner.
func WriteGame(out io.Writer, line board.Line, lengths []board.Plies) error {
	text := append([]byte(line.UCI()), " #"...)
	for _, plies := range lengths {
		text = strconv.AppendInt(append(text, ' '), int64(plies), 10)
	}
	_, err := out.Write(append(text, '\n'))
	return err
}
