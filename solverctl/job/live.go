package job

import (
	"context"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/solution"
)

// An EngineView is the state of a live analysis.
type EngineView struct {
	Name  string
	Depth int
	Nodes proof.Nodes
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
func (w *Runners) WatchEngine(ctx context.Context, position board.Position, lines int, report func(EngineView)) error {
	adviser, err := w.Adviser()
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

// A ProverView is the prover's opinion of a position. Nothing in it has been replayed, so it proves nothing.
type ProverView struct {
	Nodes proof.Nodes
	// Candidates are the moves of the side to move, the best for that side first.
	Candidates []enginepool.Candidate
}

const (
	firstOpinion proof.Nodes = 1 << 16
	// longestOpinion is a second or so of search, which keeps the reports coming.
	longestOpinion proof.Nodes = 1 << 21
)

// WatchProver searches the target and reports its proof numbers now and then, until ctx is done or the search has a
// verdict. It takes one thread beside those of a run, and stores nothing. A finished game has no reports.
func (w *Runners) WatchProver(ctx context.Context, target solution.Target, report func(ProverView)) error {
	question := enginepool.Question{Position: target.Line.End(), Winner: target.Winner, Budget: firstOpinion}
	if question.Position.Outcome() != board.Ongoing {
		return nil
	}
	analyst, err := w.Prover()
	if err != nil {
		return err
	}
	var nodes proof.Nodes
	for ctx.Err() == nil {
		answer, err := analyst.Analyse(ctx, question)
		if err != nil {
			return err
		}
		nodes += answer.Nodes
		report(ProverView{Nodes: nodes, Candidates: answer.Candidates})
		if answer.Verdict != enginepool.Open {
			break
		}
		question.Budget = min(2*question.Budget, longestOpinion)
	}
	return nil
}
