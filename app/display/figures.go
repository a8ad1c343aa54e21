// Package display words figures and results alike for the command line and the window.
package display

import (
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// A Count is any whole number of things.
type Count interface {
	~int | ~int16 | ~int64 | ~uint64
}

// Number is "12,078".
func Number[N Count](count N) string { return humanize.Comma(int64(count)) }

// Noun is singular or its plural, as the count demands.
func Noun[N Count](count N, singular string) string {
	return english.PluralWord(int(count), singular, "")
}

// Counted is "12,078 positions".
func Counted[N Count](count N, singular string) string {
	return Number(count) + " " + Noun(count, singular)
}

// Stage is "reading: 12,078 positions", or only "reading" until there are any.
func Stage(stage string, positions board.Positions) string {
	if positions == 0 {
		return stage
	}
	return stage + ": " + Counted(positions, "position")
}

// Rounded is "7.9M". It is for large figures, and gives 1 for anything less.
func Rounded[N Count | ~float64](figure N) string {
	return strings.ReplaceAll(humanize.SIWithDigits(max(1, float64(figure)), 1, ""), " ", "")
}

// Nodes is Rounded for a search's effort, and empty for none.
func Nodes(nodes proof.Nodes) string {
	if nodes == 0 {
		return ""
	}
	return Rounded(nodes)
}
