package review

import (
	"lastpiece/board"
	"lastpiece/db/record"
	"slices"
)

// Steering is what the decisions in force ask of each position.
type Steering map[board.Key]Steer

type Steer struct {
	// Moves are those that a person has approved or overridden, the latest last.
	Moves []board.Move
	// Towards are the moves that lead to an approval or a call for more time further down.
	Towards []board.Move
	Skipped bool
	// MoreTime counts how often a person has asked for it.
	MoreTime int
}

// Doublings is how often a person's word has doubled the position's allowance.
func (s Steer) Doublings() int { return len(s.Moves) + 2*s.MoreTime }

func (all Steering) leadAlong(line board.Line) {
	position := line.Start
	for _, move := range line.Moves {
		if s := all[position.Key()]; !slices.Contains(s.Towards, move) {
			s.Towards = append(s.Towards, move)
			all[position.Key()] = s
		}
		position.Play(move)
	}
}

func SteeringOf(decisions []record.Decision) Steering {
	all := Steering{}
	for _, decision := range decisions {
		position := decision.Line.End()
		s := all[position.Key()]
		switch decision.Action {
		case record.Approve, record.Override:
			s.Moves = append(s.Moves, decision.Move)
		case record.MoreTime:
			s.MoreTime++
		}
		all[position.Key()] = s
		if decision.Action == record.Approve || decision.Action == record.MoreTime {
			all.leadAlong(decision.Line)
		}
		for key := range AssumptionsOf(decision) {
			s := all[key]
			s.Skipped = true
			all[key] = s
		}
	}
	return all
}
