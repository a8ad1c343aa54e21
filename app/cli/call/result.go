package call

import (
	"fmt"
	"strings"

	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// ShowResult prints RESULT.
func (c *Call) ShowResult(line board.Line, result solution.Result) error {
	return Show(c, wire.ResultOf(line.End(), result), ResultAsText(line, result))
}

func ResultAsText(line board.Line, result solution.Result) string {
	position := line.End()
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", NameOf(line), Verdict(position, result))
	detail := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %s\t%s\n", name, value)
		}
	}
	switch {
	case result.Move == board.NoMove:
	case result.State.Closed():
		detail("Move", position.NumberedSAN(result.Move))
	case result.State == solution.Open:
		detail("Trying", position.NumberedSAN(result.Move))
	}
	detail("Length", length(result))
	if result.State == solution.Proven && !result.BestPossible() && result.HasLowerBound() {
		detail("Shortest", fmt.Sprintf("between #%d and %s", position.EndsOnMove(result.AtLeast), result.Headline(position)))
	}
	detail("Positions", PositionsText(result))
	if result.TablesMissing {
		detail("Tables", "the win rests on endgame tables that are missing; nothing is lost, and `"+result.TablesCommand+"` builds them")
	}
	if result.Nodes > 0 {
		detail("Search", fmt.Sprintf("%s nodes in %.2f s", display.Rounded(result.Nodes), result.Elapsed.Seconds()))
	}
	return text.String()
}

func Verdict(position board.Position, result solution.Result) string {
	winner, headline := result.Winner.Title(), result.Headline(position)
	switch {
	case result.State == solution.Proven && result.Plies == 0:
		return "proven, " + winner + " has already won"
	case result.State == solution.Proven:
		return fmt.Sprintf("proven, %s wins by %s", winner, headline)
	case result.State == solution.Claimed:
		return fmt.Sprintf("claimed on an engine's word, %s wins by about %s", winner, headline)
	case result.State == solution.Refuted:
		return "refuted, " + winner + " cannot force a win"
	case headline != "":
		return fmt.Sprintf("open, a win for %s is assumed by %s", winner, headline)
	}
	return "open, no win for " + winner + " is known yet"
}

func length(result solution.Result) string {
	var parts []string
	if result.State.Closed() && result.Plies > 0 {
		parts = append(parts, display.Counted(result.Plies, "ply"))
	}
	if result.PliesAsStored {
		parts = append(parts, "`verify` may count another length")
	}
	if result.ClaimedPlies > 0 {
		parts = append(parts, fmt.Sprintf("an engine claims %d", result.ClaimedPlies))
	}
	switch {
	case result.State == solution.Refuted, result.State.Closed() && result.Plies == 0:
	case result.BestPossible():
		parts = append(parts, "best possible")
	case result.HasLowerBound():
		parts = append(parts, "no win takes fewer than "+display.Counted(result.AtLeast, "ply"))
	case result.State == solution.Proven:
		parts = append(parts, "a shorter win may exist")
	}
	return strings.Join(parts, "; ")
}

// PositionsText is empty until they have been counted.
func PositionsText(result solution.Result) string {
	switch {
	case result.Positions == 0:
		return ""
	case result.PositionsExact:
		return display.Number(result.Positions)
	}
	return "about " + display.Number(result.Positions)
}
