package model

import (
	"fmt"
	"math/rand/v2"

	"lastpiece/board"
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

// Judge says whether a move is proven to win as fast as the solution's, and what is known of it.
func Judge(position board.Position, view solution.View, move board.Move) (right bool, remark string) {
	var played solution.Row
	for _, row := range view.Rows {
		if row.Move == move {
			played = row
		}
	}
	name, after := position.SAN(move), position.After(move)
	slower := (played.After.Plies + 1).Moves() - view.Plies.Moves()
	switch state := played.After.State; {
	case move == view.Move:
		return true, name + " is right."
	case state == solution.Proven && slower <= 0:
		return true, name + " wins just as fast."
	case state == solution.Proven && slower == 1:
		return false, name + " wins too, but the known win is 1 move slower."
	case state == solution.Proven:
		return false, fmt.Sprintf("%s wins too, but the known win is %d moves slower.", name, slower)
	case state == solution.Refuted && after.IsLegal(played.Refutation):
		return false, name + " is refuted by " + after.SAN(played.Refutation) + "."
	case state == solution.Refuted && after.IsLegal(played.Defence):
		return false, name + " does not win after " + after.SAN(played.Defence) + "."
	case state == solution.Refuted:
		return false, name + " is refuted: it does not win."
	default:
		return false, name + " is not the solution's move, and it is not known whether it wins."
	}
}
