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

// Verdict is a position's result in a sentence, without its state. Like every length on show, it names the move on
// which the game ends.
func Verdict(position board.Position, result solution.Result, winner board.Color) string {
	switch headline := result.Headline(position); {
	case result.State == solution.Refuted:
		return winner.Title() + " has no forced win"
	case result.State.Closed() && result.Plies == 0:
		return winner.Title() + " has won"
	case headline == "":
		return winner.Title() + " to win"
	default:
		return winner.Title() + " wins by move " + strings.TrimPrefix(headline, "#")
	}
}

// Bounds says how far from best possible a position's result may be, or is empty.
func Bounds(position board.Position, result solution.Result) string {
	earliest := position.EndsOnMove(result.AtLeast)
	if !result.HasLowerBound() || result.State == solution.Refuted || result.State.Closed() && earliest >= position.EndsOnMove(result.Plies) {
		return ""
	}
	return fmt.Sprintf("no win before move %d", earliest)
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

// Ending says that a verdict is the tables', or is empty.
func Ending(ending enginepool.Ending) string {
	switch ending.Result {
	case enginepool.EndingUnknown:
		return ""
	case enginepool.EndingBlessedLoss, enginepool.EndingCursedWin:
		return "by the 50-move rule"
	default:
		return "by the tables"
	}
}

// Score is an engine's, with its "#12" in words, since "#" stands for a move's number everywhere else.
func Score(score string) string {
	return strings.NewReplacer("#-", "loss in ", "#", "win in ").Replace(score)
}

// Setup names a position that no moves lead to: by its pieces if they are few, as in "Ra1 v b3".
func Setup(position board.Position) string {
	const fewPieces = 5
	if position.Occupied().Count() > fewPieces {
		return fmt.Sprintf("%d v %d pieces, move %d", position.Side(board.White).Count(), position.Side(board.Black).Count(), position.MoveNumber())
	}
	var sides [2][]string
	for square := range position.Occupied().Squares() {
		piece, name := position.PieceAt(square), square.String()
		if piece.Role != board.Pawn {
			name = strings.ToUpper(string(piece.Letter())) + name
		}
		sides[piece.Color] = append(sides[piece.Color], name)
	}
	return strings.Join(sides[board.White], " ") + " v " + strings.Join(sides[board.Black], " ")
}

// Name is that of a solution, with the FEN that stands in a default name put in words.
func Name(name string, root board.Line) string {
	end := root.End()
	return OneLine(strings.Replace(name, end.EPD(), Setup(end), 1))
}

// Line is a line's moves, or says that it has none.
func Line(line board.Line) string {
	switch {
	case len(line.Moves) > 0:
		return line.String()
	case line.Start == board.Start(line.Start.Variant()):
		return "the start position"
	default:
		return Setup(line.Start)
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
