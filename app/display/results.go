package display

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl/solution"
)

// State is a result's state, told more exactly.
func State(result solution.Result) string {
	switch {
	case result.BestPossible() && result.Plies > 0:
		return "best possible"
	case result.State == solution.Open && result.AssumedPlies > 0:
		return "provisional"
	}
	return result.State.String()
}

// KnownPlies is a result's length, closed or assumed, or zero.
func KnownPlies(result solution.Result) board.Plies {
	if result.State.Closed() {
		return result.Plies
	}
	return result.AssumedPlies
}

// A MoveCounter turns plies into the k of "#k".
type MoveCounter func(board.Plies) int

// FromHere counts the moves that are left.
func FromHere(plies board.Plies) int { return plies.Moves() }

// WithMove counts the winner's move that leads to the position, too.
func WithMove(plies board.Plies) int { return (plies + 1).Moves() }

// FromStart gives the number of the move on which the game ends: a headline.
func FromStart(position board.Position) MoveCounter {
	return func(plies board.Plies) int { return int(position.EndsOnMove(plies)) }
}

// Length is "≤ #17", "#17" when no win is shorter, "#17?" when it is assumed, or empty.
func Length(result solution.Result, count MoveCounter) string {
	switch {
	case result.State.Closed() && count(result.Plies) == 0:
		return "won"
	case result.BestPossible():
		return fmt.Sprintf("#%d", count(result.Plies))
	case result.State.Closed():
		return fmt.Sprintf("≤ #%d", count(result.Plies))
	case result.AssumedPlies > 0 && result.State != solution.Refuted:
		return fmt.Sprintf("#%d?", count(result.AssumedPlies))
	default:
		return ""
	}
}

// Verdict is a result in a sentence, without its state.
func Verdict(result solution.Result, winner board.Color, count MoveCounter) string {
	switch length := Length(result, count); {
	case result.State == solution.Refuted:
		return winner.Title() + " has no forced win"
	case result.State.Closed() && result.Plies == 0:
		return winner.Title() + " has won"
	case length == "":
		return winner.Title() + " to win"
	default:
		return winner.Title() + " wins in " + length
	}
}

// Bounds says how far from best possible a result may be, or is empty.
func Bounds(result solution.Result, count MoveCounter) string {
	switch {
	case !result.HasLowerBound() || result.BestPossible() || result.State == solution.Refuted:
		return ""
	case !result.State.Closed():
		return fmt.Sprintf("no win before #%d", count(result.AtLeast))
	case count(result.AtLeast) < count(result.Plies):
		return fmt.Sprintf("between #%d and #%d", count(result.AtLeast), count(result.Plies))
	default:
		return ""
	}
}

func Positions(result solution.Result) string {
	switch {
	case result.Positions == 0:
		return ""
	case result.PositionsExact:
		return Number(result.Positions)
	default:
		return "~" + Number(result.Positions)
	}
}

func Size(result solution.Result) string {
	if result.Positions == 0 {
		return ""
	}
	return Positions(result) + " " + Noun(result.Positions, "position")
}

// Ending is a table's value of the position after a move, for the side that makes the move.
func Ending(after enginepool.Ending) string {
	moves := WithMove(after.Plies)
	switch after.Result {
	case enginepool.EndingLoss:
		return fmt.Sprintf("wins, DTW %d", moves)
	case enginepool.EndingWin:
		return fmt.Sprintf("loses, DTW %d", moves)
	case enginepool.EndingDraw:
		return "draws"
	case enginepool.EndingBlessedLoss:
		return fmt.Sprintf("cursed win, DTW %d", moves)
	case enginepool.EndingCursedWin:
		return fmt.Sprintf("blessed loss, DTW %d", moves)
	default:
		return ""
	}
}

// Line is a line's moves, or says that it has none.
func Line(line board.Line) string {
	switch {
	case len(line.Moves) > 0:
		return line.String()
	case line.Start == board.Start(line.Start.Variant()):
		return "the start position"
	default:
		return line.Start.EPD()
	}
}

func Duration(duration time.Duration) string {
	if duration < time.Second {
		return fmt.Sprintf("%.2fs", duration.Seconds())
	}
	if duration < 10*time.Second {
		return fmt.Sprintf("%.1fs", duration.Seconds())
	}
	return duration.Round(time.Second).String()
}

// Joined sets the parts that are not empty side by side.
func Joined(parts ...string) string {
	var text string
	for _, part := range parts {
		if text != "" && part != "" {
			text += " · "
		}
		text += part
	}
	return text
}

// Sentence gives an error's text a capital and a full stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Abridged is a text on one line, cut to so many characters.
func Abridged(text string, most int) string {
	runes := []rune(OneLine(text))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}
