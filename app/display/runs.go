package display

import (
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

// searchSteps is how many times a request deepens the search of its position, before it turns to the lines below.
const searchSteps = 3

func Request(request record.Request) string {
	if request.Step > searchSteps {
		return "the lines below"
	}
	return fmt.Sprintf("search %d of %d", request.Step, searchSteps)
}

// RequestProgress says how far the prover and the engine are with the request in hand.
func RequestProgress(progress job.Progress) string {
	text := fmt.Sprintf("prover %.0f%%", 100*progress.Request.Searched)
	for _, worker := range progress.Workers {
		if worker.Standing != "" {
			return Joined(text, "engine at "+worker.Standing)
		}
	}
	return text
}

func Decision(decision record.Decision) string {
	var move string
	if position := decision.Line.End(); position.IsLegal(decision.Move) {
		move = " " + position.SAN(decision.Move)
	}
	switch decision.Action {
	case record.MoreTime:
		return "more time"
	case record.Skip:
		return fmt.Sprintf("skip as won by move %d", new(decision.Line.End()).EndsOnMove(decision.Plies))
	default:
		return string(decision.Action) + move
	}
}

// LineTail names a position by its last few moves.
func LineTail(line board.Line) string {
	const shown = 4
	from := len(line.Moves) - shown
	if from <= 0 {
		return Line(line)
	}
	return "… " + board.Suffix(line, from).String()
}

// Gain gives length and size before and after.
func Gain(root board.Position, gain shorten.Shortening) string {
	figures := func(result solution.Result) string {
		text := result.Headline(root)
		if result.PliesAsStored {
			text = "about " + text
		}
		if result.Positions == 0 {
			return text
		}
		return text + " in " + Size(result)
	}
	before, after := figures(gain.Before), figures(gain.Result)
	if before != after {
		after = "from " + before + " to " + after
	}
	if gain.BestPossible() {
		return Joined(after, "best possible")
	}
	return Joined(after, Bounds(root, gain.Result))
}

func Outcome(outcome board.Outcome) string {
	switch outcome {
	case board.WhiteWins:
		return "White has won"
	case board.BlackWins:
		return "Black has won"
	default:
		return "Drawn"
	}
}

// NoteOf is the latest note among decisions.
func NoteOf(decisions []record.Decision) string {
	for _, decision := range slices.Backward(decisions) {
		if decision.Action == record.Note {
			return decision.Text
		}
	}
	return ""
}
