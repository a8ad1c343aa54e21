package display

import (
	"fmt"
	"math"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/analysis"
)

// nodesPerSecond is about what one core searches.
const nodesPerSecond = 1e6

// Work is an amount of search as the time that one core takes, as in "3 min" or "5 days". It is empty for none.
func Work(nodes proof.Nodes) string {
	const day, year = 24 * time.Hour, 365 * 24 * time.Hour
	seconds := float64(nodes) / nodesPerSecond
	in := func(unit time.Duration) int { return int(math.Round(seconds / unit.Seconds())) }
	switch {
	case nodes == 0:
		return ""
	case seconds < 1:
		return "< 1 s"
	case in(time.Second) < 100:
		return fmt.Sprintf("%d s", in(time.Second))
	case in(time.Minute) < 100:
		return fmt.Sprintf("%d min", in(time.Minute))
	case in(time.Hour) < 48:
		return fmt.Sprintf("%d h", in(time.Hour))
	case in(year) < 2:
		return fmt.Sprintf("%d days", in(day))
	}
	return "years"
}

// WorkLeft is Work for a guess. It is given as the least to expect, since the prover sees few of a hard proof's troubles.
func WorkLeft(nodes proof.Nodes) string {
	if nodes == 0 {
		return ""
	}
	return "≥ " + Work(max(nodes, nodesPerSecond))
}

// Estimate is the prover's opinion of an open move, as in "leans White" and "≥ 3 min to prove". Either may be empty.
func Estimate(estimate analysis.Estimate) (lean, work string) {
	switch side, clearly := estimate.Favourite(); {
	case !estimate.Known():
		return "", ""
	case estimate.Drawish():
		return "looks drawn", ""
	case clearly:
		return "leans " + side.Title(), WorkLeft(estimate.Work(side)) + " to prove"
	}
	return "unclear", ""
}

// WinsBy is the move on which a proven win from a position ends at the latest, as in "#17", or empty.
func WinsBy(position board.Position, verdict analysis.Verdict) string {
	if _, won := verdict.Winner(); !won {
		return ""
	}
	return fmt.Sprintf("#%d", position.EndsOnMove(verdict.Plies))
}

// WhoWins is a verdict on a position in a sentence.
func WhoWins(position board.Position, verdict analysis.Verdict) string {
	switch _, won := verdict.Winner(); {
	case position.Outcome() != board.Ongoing:
		return Outcome(position.Outcome())
	case won:
		return fmt.Sprintf("%s by move %d", verdict.Words(), position.EndsOnMove(verdict.Plies))
	case verdict.Open():
		return "Who wins is not proven"
	}
	return "Drawn with best play"
}

// Blunder is as in "8... Rh8?? Loses a won game. g5 wins."
func Blunder(blunder analysis.Blunder) string {
	return blunder.Position.NumberedSAN(blunder.Played.Move) + "?? " + blunder.Remark()
}

// Players is as in "Ann – Bob", or the name of a study's chapter, or "Game 3".
func Players(game analysis.Game) string {
	named := func(tag string) string {
		if name := OneLine(game.Tag(tag)); name != "?" {
			return name
		}
		return ""
	}
	switch {
	case game.Fault != nil:
	case named("White")+named("Black") != "":
		return OneLine(game.Tag("White") + " – " + game.Tag("Black"))
	case named("ChapterName") != "":
		return named("ChapterName")
	}
	return fmt.Sprintf("Game %d", game.Number)
}
