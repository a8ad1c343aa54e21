package cli

import (
	"encoding/json"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"lastpiece/board"
)

// show writes a result to standard output: a line of JSON with --json, and the text without.
// Tabs in the text line up as columns.
func show[Result any](c *call, result Result, text string) error {
	if c.json {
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

// showList is show for a bare array, with a row of text for each item under a header, or a sentence when there is none.
func showList[Item, JSON any](c *call, items []Item, header, none string, describe func(Item) (JSON, string)) error {
	list, rows := make([]JSON, len(items)), make([]string, len(items))
	for i, item := range items {
		list[i], rows[i] = describe(item)
	}
	if len(items) == 0 {
		return show(c, list, none)
	}
	return show(c, list, header+"\n"+strings.Join(rows, "\n"))
}

// row joins the columns of one line of a table.
func row(columns ...string) string { return strings.Join(columns, "\t") }

// named is how a user knows a position: by its moves, its FEN, or both.
func named(line board.Line) string {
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

// cell is a user's text made safe for one column of one line of a terminal.
func cell(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
