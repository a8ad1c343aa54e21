package desktop

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

// stateCell is a result's mark and word.
func stateCell(result solverctl.Result) sheet.Cell {
	switch {
	case result.BestPossible() && result.Plies > 0:
		return sheet.Cell{Mark: style.Best, Text: "best possible", Ink: theme.ColorNameSuccess}
	case result.State == solverctl.Proven:
		return sheet.Cell{Mark: style.Proven, Text: "proven", Ink: theme.ColorNameSuccess}
	case result.State == solverctl.Claimed:
		return sheet.Cell{Mark: style.Claimed, Text: "claimed", Ink: theme.ColorNameWarning}
	case result.State == solverctl.Refuted:
		return sheet.Cell{Mark: style.Refuted, Text: "refuted", Ink: theme.ColorNameError}
	case result.AssumedPlies > 0:
		return sheet.Cell{Mark: style.Assumed, Text: "provisional", Ink: theme.ColorNameWarning}
	default:
		return sheet.Cell{Mark: style.Open, Text: "open", Ink: style.Muted}
	}
}

// knownPlies is a result's length, closed or assumed, or zero.
func knownPlies(result solverctl.Result) board.Plies {
	if result.State.Closed() {
		return result.Plies
	}
	return result.AssumedPlies
}

// A counter turns plies into the k of "#k".
type counter func(board.Plies) int

// fromHere counts the moves that are left.
func fromHere(plies board.Plies) int { return plies.Moves() }

// withMove counts the winner's move that leads to the position, too.
func withMove(plies board.Plies) int { return (plies + 1).Moves() }

// fromStart gives the number of the move on which the game ends: a headline.
func fromStart(position board.Position) counter {
	return func(plies board.Plies) int { return int(position.EndsOnMove(plies)) }
}

// lengthText is "≤ #17", "#17" when no win is shorter, "#17?" when it is assumed, or empty.
func lengthText(result solverctl.Result, count counter) string {
	switch {
	case result.State.Closed() && count(result.Plies) == 0:
		return "won"
	case result.BestPossible():
		return fmt.Sprintf("#%d", count(result.Plies))
	case result.State.Closed():
		return fmt.Sprintf("≤ #%d", count(result.Plies))
	case result.AssumedPlies > 0 && result.State != solverctl.Refuted:
		return fmt.Sprintf("#%d?", count(result.AssumedPlies))
	default:
		return ""
	}
}

// verdictText is a result in a sentence, without its state.
func verdictText(result solverctl.Result, winner board.Color, count counter) string {
	switch length := lengthText(result, count); {
	case result.State == solverctl.Refuted:
		return winner.Title() + " has no forced win"
	case result.State.Closed() && result.Plies == 0:
		return winner.Title() + " has won"
	case length == "":
		return winner.Title() + " to win"
	default:
		return winner.Title() + " wins in " + length
	}
}

// boundsText says how far from best possible a result may be, or is empty.
func boundsText(result solverctl.Result, count counter) string {
	switch {
	case !result.HasLowerBound() || result.BestPossible() || result.State == solverctl.Refuted:
		return ""
	case !result.State.Closed():
		return fmt.Sprintf("no win before #%d", count(result.AtLeast))
	case count(result.AtLeast) < count(result.Plies):
		return fmt.Sprintf("between #%d and #%d", count(result.AtLeast), count(result.Plies))
	default:
		return ""
	}
}

func positionsText(result solverctl.Result) string {
	switch {
	case result.Positions == 0:
		return ""
	case result.PositionsExact:
		return phrase.Number(result.Positions)
	default:
		return "~" + phrase.Number(result.Positions)
	}
}

func sizeText(result solverctl.Result) string {
	if result.Positions == 0 {
		return ""
	}
	return positionsText(result) + " " + phrase.Noun(result.Positions, "position")
}

// endingText is a table's value of the position after a move, for the side that makes the move.
func endingText(after enginepool.Ending) string {
	moves := withMove(after.Plies)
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

// lineText is a line's moves, or says that it has none.
func lineText(line board.Line) string {
	switch {
	case len(line.Moves) > 0:
		return line.String()
	case line.Start == board.Start(line.Start.Variant()):
		return "the start position"
	default:
		return line.Start.EPD()
	}
}

func durationText(duration time.Duration) string {
	if duration < time.Second {
		return fmt.Sprintf("%.2fs", duration.Seconds())
	}
	if duration < 10*time.Second {
		return fmt.Sprintf("%.1fs", duration.Seconds())
	}
	return duration.Round(time.Second).String()
}

// joined sets the parts that are not empty side by side.
func joined(parts ...string) string {
	var text string
	for _, part := range parts {
		if text != "" && part != "" {
			text += " · "
		}
		text += part
	}
	return text
}

// sentence gives an error's text a capital and a full stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// abridged is a text on one line, cut to so many characters.
func abridged(text string, most int) string {
	runes := []rune(oneLine(text))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}

func plain(text string) sheet.Cell { return sheet.Cell{Text: text} }
func muted(text string) sheet.Cell { return sheet.Cell{Text: text, Ink: style.Muted} }

func flawed(text string) sheet.Cell {
	return sheet.Cell{Text: text, Mark: theme.WarningIcon(), Ink: theme.ColorNameWarning}
}

func marked(mark fyne.Resource, text string) sheet.Cell { return sheet.Cell{Mark: mark, Text: text} }
