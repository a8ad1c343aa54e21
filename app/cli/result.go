package cli

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

// resultJSON is what the manual calls RESULT.
type resultJSON struct {
	State  string `json:"state"`
	Winner string `json:"winner"`
	Move   string `json:"move,omitempty"`
	// Plies is null without a win, since a game that is already won has the length 0.
	Plies          *board.Plies     `json:"plies"`
	ClaimedPlies   board.Plies      `json:"claimed_plies,omitempty"`
	AssumedPlies   board.Plies      `json:"assumed_plies,omitempty"`
	AtLeast        board.Plies      `json:"at_least"`
	BestPossible   bool             `json:"best_possible"`
	Headline       string           `json:"headline,omitempty"`
	Positions      int64            `json:"positions"`
	Stored         int64            `json:"stored"`
	PositionsExact bool             `json:"positions_exact"`
	TablesMissing  bool             `json:"tables_missing,omitempty"`
	Nodes          enginepool.Nodes `json:"nodes"`
	Seconds        float64          `json:"seconds"`
}

func resultAsJSON(position board.Position, result solverctl.Result) resultJSON {
	shown := resultJSON{
		State: result.State.String(), Winner: result.Winner.String(), Move: uci(result.Move),
		ClaimedPlies: result.ClaimedPlies, AssumedPlies: result.AssumedPlies,
		AtLeast: result.AtLeast, BestPossible: result.BestPossible(), Headline: result.Headline(position),
		Positions: result.Positions, Stored: result.Stored, PositionsExact: result.PositionsExact,
		TablesMissing: result.TablesMissing, Nodes: result.Nodes, Seconds: result.Elapsed.Seconds(),
	}
	if result.State.Closed() {
		shown.Plies = &result.Plies
	}
	return shown
}

// showResult prints RESULT.
func (c *call) showResult(line board.Line, result solverctl.Result) error {
	return show(c, resultAsJSON(line.End(), result), resultAsText(line, result))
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
		return humanize.Comma(result.Positions)
	}
	return "about " + humanize.Comma(result.Positions)
}

// rounded writes a large figure as in "7.9M".
func rounded(figure float64) string {
	return strings.ReplaceAll(humanize.SIWithDigits(max(1, figure), 1, ""), " ", "")
}
