package model

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

// FirstOpenings are quick to prove. Only their moves are here: they are solved like any other.
var FirstOpenings = []struct {
	moves  string
	winner board.Color
}{
	{"e4", board.Black},
	{"d4", board.Black},
	{"d3", board.Black},
	{"e3 d5", board.White},
	{"e3 d6", board.White},
	{"e3 g6", board.White},
}

// welcomeShortening is brief, because nobody asked for this work.
const welcomeShortening = 3 * time.Second

// welcome gives a newcomer something to click on.
func (l *Solutions) welcome() {
	Change(l.m.File, "Cannot start the first solutions", createFirstOpenings, func(solutions []record.Solution) {
		for _, sol := range solutions {
			l.m.Runs.Add(Goal{Kind: Solving, Target: solution.TargetOf(sol), automatic: true})
		}
		l.m.Nav.Choose(solutions[0])
		l.m.Notices.Say("Solving a few openings to start with. Click a move, or press the right arrow key.")
	})
}

func createFirstOpenings(ctx context.Context, bench *solverctl.Workbench) ([]record.Solution, error) {
	var solutions []record.Solution
	for _, opening := range FirstOpenings {
		line, err := board.ParseLine(board.Start(board.Antichess), opening.moves)
		if err != nil {
			return nil, err
		}
		solution, err := bench.Solutions.Create(ctx, solution.Target{Line: line, Winner: opening.winner})
		if err != nil {
			return nil, err
		}
		solutions = append(solutions, solution)
	}
	return solutions, nil
}
