package model

import (
	"fmt"
	"math/rand/v2"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/solution"
)

// Misses counts the player's mistakes in and below each position, so that their lines come back. It is stored in the settings.
type Misses map[string]int

// maxMisses keeps one bad day from crowding out every other line.
const maxMisses = 8

func keyOf(position board.Position) string { return position.Variant().String() + " " + position.EPD() }

// Record notes a mistake at the end of a line, from the position after its first plies on.
func (m Misses) Record(line board.Line, from int) {
	for _, key := range keys(line, from) {
		m[key] = min(m[key]+2, maxMisses)
	}
}

// Forgive notes that a line was played to its end without a mistake.
func (m Misses) Forgive(line board.Line, from int) {
	for _, key := range keys(line, from) {
		m[key]--
		if m[key] <= 0 {
			delete(m, key)
		}
	}
}

func keys(line board.Line, from int) []string {
	var keys []string
	position := line.Start
	for ply, move := range line.Moves {
		position.Play(move)
		if ply >= from {
			keys = append(keys, keyOf(position))
		}
	}
	return keys
}

// A Defender is a way of choosing among the defences.
type Defender string

// The defenders.
const (
	Longest Defender = "Longest defence"
	Random  Defender = "Random defence"
)

// missWeight makes a line with one fresh mistake about as likely as twenty others together.
const missWeight = 10

// Defend chooses among a position's rows, of which there must be one. Lines that were missed are the most likely.
func (d Defender) Defend(position board.Position, rows []solution.Row, misses Misses, dice *rand.Rand) board.Move {
	var longest board.Plies
	for _, row := range rows {
		longest = max(longest, row.After.Plies)
	}
	var chosen board.Move
	total := 0
	for _, row := range rows {
		if d == Longest && row.After.Plies < longest {
			continue
		}
		weight := 1 + missWeight*misses[keyOf(position.After(row.Move))]
		if total += weight; dice.IntN(total) < weight {
			chosen = row.Move
		}
	}
	return chosen
}

// shownRefutation is in plies: enough to see the idea.
const shownRefutation = 5

// Judge praises a move that keeps the outcome, or in a lost position the length. It is neutral while that is open.
// The view is the solution's, from before the move was searched.
func Judge(view solution.View, trial analysis.Trial) (_ tone, remark string) {
	position, tried := trial.Position, trial.Tried
	if tried.Move == board.NoMove {
		return Neutral, ""
	}
	name, mover := position.SAN(tried.Move), position.Turn()
	movesApart := func(longer, shorter board.Plies) int {
		return int(position.EndsOnMove(longer)) - int(position.EndsOnMove(shorter))
	}
	switch slower, sooner := movesApart(tried.Plies, view.Plies), movesApart(trial.Plies, tried.Plies); {
	case tried.Open() && tried.Holds(mover) && !trial.Wins(mover):
		return Praise, name + " at least draws."
	case tried.Open():
		return Neutral, "The prover could not settle " + name + " in time."
	case tried.Wins(mover) && (view.State != solution.Proven || view.Winner != mover):
		return Praise, name + " wins."
	case tried.Wins(mover) && slower > 0:
		return Praise, fmt.Sprintf("%s also wins, %s longer.", name, display.Counted(slower, "move"))
	case tried.Wins(mover) && slower < 0:
		return Praise, fmt.Sprintf("%s also wins, even %s sooner.", name, display.Counted(-slower, "move"))
	case tried.Wins(mover):
		return Praise, name + " also wins, just as fast."
	case tried.Outcome == board.Draw && trial.Wins(mover):
		return Blame, name + " only draws."
	case tried.Outcome == board.Draw:
		return Praise, name + " holds the draw."
	case trial.Wins(mover.Other()) && sooner <= 0:
		return Praise, name + " holds out just as long."
	case trial.Wins(mover.Other()):
		return Blame, fmt.Sprintf("%s loses %s sooner.", name, display.Counted(sooner, "move"))
	case len(trial.Refutation) == 0:
		return Blame, name + " loses at once."
	}
	refutation := board.Line{Start: position.After(tried.Move), Moves: trial.Refutation[:min(len(trial.Refutation), shownRefutation)]}
	return Blame, fmt.Sprintf("%s loses to %s: %s.", name, refutation, display.WhoWins(position, tried.Verdict))
}
