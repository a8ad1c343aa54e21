package cli

import (
	"fmt"
	"strings"

	"lastpiece/app/phrase"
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
	if result.State == solverctl.Proven && !result.BestPossible() && result.HasLowerBound() {
		detail("Shortest", fmt.Sprintf("between #%d and %s", position.EndsOnMove(result.AtLeast), result.Headline(position)))
	}
	detail("Positions", positions(result))
	if result.TablesMissing {
		detail("Tables", "the win rests on endgame tables that are missing; nothing is lost, and `lastpiece tablebase generate` builds them")
	}
	if result.Nodes > 0 {
		detail("Search", fmt.Sprintf("%s nodes in %.2f s", phrase.Rounded(result.Nodes), result.Elapsed.Seconds()))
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

func length(result solverctl.Result) string {
	var parts []string
	if result.State.Closed() && result.Plies > 0 {
		parts = append(parts, phrase.Counted(result.Plies, "ply"))
	}
	if result.ClaimedPlies > 0 {
		parts = append(parts, fmt.Sprintf("an engine claims %d", result.ClaimedPlies))
	}
	switch {
	case result.State == solverctl.Refuted, result.State.Closed() && result.Plies == 0:
	case result.BestPossible():
		parts = append(parts, "best possible")
	case result.HasLowerBound():
		parts = append(parts, "no win takes fewer than "+phrase.Counted(result.AtLeast, "ply"))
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
		return phrase.Number(result.Positions)
	}
	return "about " + phrase.Number(result.Positions)
}
