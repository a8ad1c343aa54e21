package solverctl

import (
	"context"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl/advice"
)

// An EngineView is the state of a live analysis.
type EngineView struct {
	Name  string
	Depth int
	Nodes enginepool.Nodes
	// Lines come best first.
	Lines []EngineLine
}

// An EngineLine is one or more legal moves, with their score for the side to move, as in "+3.20" or "#12".
type EngineLine struct {
	Moves []board.Move
	Score string
}

// WatchEngine analyses a position on so many lines, and reports each new depth, until ctx is done or the engine has
// finished. It takes one thread beside those of a run, and stores nothing. A finished game has no reports.
func (w *Workbench) WatchEngine(ctx context.Context, position board.Position, lines int, report func(EngineView)) error {
	adviser, err := w.sharedAdviser()
	if err != nil || position.Outcome() != board.Ongoing {
		return err
	}
	return adviser.Watch(ctx, position, lines, func(given advice.Advice) {
		view := EngineView{Name: given.Engine, Depth: int(given.Depth), Nodes: given.Nodes}
		for _, candidate := range given.Candidates {
			view.Lines = append(view.Lines, EngineLine{candidate.Line, candidate.ScoreText()})
		}
		report(view)
	})
}
