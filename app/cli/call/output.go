package call

import (
	"encoding/json"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"lastpiece/board"
)

// Show writes a result to standard output: a line of JSON with --json, and the text without.
// Tabs in the text line up as columns.
func Show[Result any](c *Call, result Result, text string) error {
	if c.JSON {
		encoder := json.NewEncoder(c.Output)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 3, ' ', 0)
	if _, err := io.WriteString(columns, strings.TrimRight(text, "\n")); err != nil {
		return err
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(aligned.String()) {
		if _, err := io.WriteString(c.Output, strings.TrimRight(line, " \n")+"\n"); err != nil {
			return err
		}
	}
	return nil
}

// ShowList is show for a bare array, with a row of text for each item under a header, or a sentence when there is none.
func ShowList[Item, JSON any](c *Call, items []Item, header, none string, describe func(Item) (JSON, string)) error {
	list, rows := make([]JSON, len(items)), make([]string, len(items))
	for i, item := range items {
		list[i], rows[i] = describe(item)
	}
	if len(items) == 0 {
		return Show(c, list, none)
	}
	return Show(c, list, header+"\n"+strings.Join(rows, "\n"))
}

// Row joins the columns of one line of a table.
func Row(columns ...string) string { return strings.Join(columns, "\t") }

// NameOf is how a user knows a position: by its moves, its FEN, or both.
func NameOf(line board.Line) string {
	variant := line.Start.Variant()
	var parts []string
	if variant != board.Antichess {
		parts = append(parts, variant.String())
	}
	if line.Start != board.Start(variant) {
		parts = append(parts, line.Start.FEN())
	} else if len(line.Moves) == 0 {
		parts = append(parts, "initial position")
	}
	if len(line.Moves) > 0 {
		parts = append(parts, line.String())
	}
	return strings.Join(parts, ", ")
}

// Cell is a user's text made safe for one column of one line of a terminal.
func Cell(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
