package ucilines

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"lastpiece/board"
)

// WriteHeader begins an exported guide. Notes are for people, and may have several lines each.
func WriteHeader(out io.Writer, start board.Position, winner board.Color, notes []string) error {
	header := []string{marker, variantWord + " " + start.Variant().String(), winnerWord + " " + winner.String()}
	if start != board.Start(start.Variant()) {
		header = append(header, fenWord+" "+start.FEN())
	}
	for _, note := range notes {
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
