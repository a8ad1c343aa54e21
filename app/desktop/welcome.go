package desktop

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// firstOpenings are quick to prove. Only their moves are here: they are solved like any other.
var firstOpenings = []struct {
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
func (w *window) welcome() {
	change(w, "Cannot start the first solutions", createFirstOpenings, func(solutions []solverctl.Solution) {
		for _, solution := range solutions {
			w.runs.add(job{kind: solving, target: solverctl.TargetOf(solution), unasked: true})
		}
		w.choose(solutions[0])
		w.status.say("Solving a few openings to start with. Click a move, or press the right arrow key.")
	})
}

func createFirstOpenings(ctx context.Context, bench *solverctl.Workbench) ([]solverctl.Solution, error) {
	var solutions []solverctl.Solution
	for _, opening := range firstOpenings {
		line, err := board.ParseLine(board.Start(board.Antichess), opening.moves)
		if err != nil {
			return nil, err
		}
		solution, err := bench.CreateSolution(ctx, solverctl.Target{Line: line, Winner: opening.winner})
		if err != nil {
			return nil, err
		}
		solutions = append(solutions, solution)
	}
	return solutions, nil
}
