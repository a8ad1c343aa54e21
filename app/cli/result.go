package cli

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// showResult prints RESULT.
func (c *call) showResult(line board.Line, result solverctl.Result) error {
	return show(c, wire.ResultOf(line.End(), result), resultAsText(line, result))
}

func resultAsText(line board.Line, result solverctl.Result) string {
	position := line.End()
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", named(line), verdict(position, result))
	detail := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %s\t%s\n", name, value)
		}
	}
	switch {
	case result.Move == board.NoMove:
	case result.State.Closed():
		detail("Move", position.NumberedSAN(result.Move))
	case result.State == solverctl.Open:
		detail("Trying", position.NumberedSAN(result.Move))
	}
	detail("Length", length(result))
	if result.State == solverctl.Proven && !result.BestPossible() && result.AtLeast > knownWithoutSearch {
		detail("Shortest", fmt.Sprintf("between #%d and %s", position.EndsOnMove(result.AtLeast), result.Headline(position)))
	}
	detail("Positions", positions(result))
	if result.TablesMissing {
		detail("Tables", "the win rests on endgame tables that are missing; nothing is lost, and `lastpiece tablebase generate` builds them")
	}
	if result.Nodes > 0 {
		detail("Search", fmt.Sprintf("%s nodes in %.2f s", rounded(float64(result.Nodes)), result.Elapsed.Seconds()))
	}
	return text.String()
}

func verdict(position board.Position, result solverctl.Result) string {
	winner, headline := result.Winner.Title(), result.Headline(position)
	switch {
	case result.State == solverctl.Proven && result.Plies == 0:
		return "proven, " + winner + " has already won"
	case result.State == solverctl.Proven:
		return fmt.Sprintf("proven, %s wins by %s", winner, headline)
	case result.State == solverctl.Claimed:
		return fmt.Sprintf("claimed on an engine's word, %s wins by about %s", winner, headline)
	case result.State == solverctl.Refuted:
		return "refuted, " + winner + " cannot force a win"
	case headline != "":
		return fmt.Sprintf("open, a win for %s is assumed by %s", winner, headline)
	}
	return "open, no win for " + winner + " is known yet"
}

// knownWithoutSearch is a lower bound that any position may have, and so is not worth showing.
const knownWithoutSearch board.Plies = 4

func length(result solverctl.Result) string {
	var parts []string
	if result.State.Closed() && result.Plies > 0 {
		parts = append(parts, counted(result.Plies, "ply"))
	}
	if result.ClaimedPlies > 0 {
		parts = append(parts, fmt.Sprintf("an engine claims %d", result.ClaimedPlies))
	}
	switch {
	case result.State == solverctl.Refuted, result.State.Closed() && result.Plies == 0:
	case result.BestPossible():
		parts = append(parts, "best possible")
	case result.AtLeast > knownWithoutSearch:
		parts = append(parts, "no win takes fewer than "+counted(result.AtLeast, "ply"))
	case result.State == solverctl.Proven:
		parts = append(parts, "a shorter win may exist")
	}
	return strings.Join(parts, "; ")
}

// positions is empty until they have been counted.
func positions(result solverctl.Result) string {
	switch {
	case result.Positions == 0:
		return ""
	case result.PositionsExact:
		return humanize.Comma(int64(result.Positions))
	}
	return "about " + humanize.Comma(int64(result.Positions))
}

// rounded writes a large figure as in "7.9M".
func rounded(figure float64) string {
	return strings.ReplaceAll(humanize.SIWithDigits(max(1, figure), 1, ""), " ", "")
}
