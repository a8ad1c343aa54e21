package solverctl

import (
	"context"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// A ProverView is the prover's opinion of a position. Nothing in it has been replayed, so it proves nothing.
type ProverView struct {
	Nodes enginepool.Nodes
	// Candidates are the moves of the side to move, the best for that side first.
	Candidates []enginepool.Candidate
}

const (
	firstOpinion enginepool.Nodes = 1 << 16
	// longestOpinion is a second or so of search, which keeps the reports coming.
	longestOpinion enginepool.Nodes = 1 << 21
)

// WatchProver searches the target and reports its proof numbers now and then, until ctx is done or the search has a
// verdict. It takes one thread beside those of a run, and stores nothing. A finished game has no reports.
func (w *Workbench) WatchProver(ctx context.Context, target Target, report func(ProverView)) error {
	question := enginepool.Question{Position: target.Line.End(), Winner: target.Winner, Budget: firstOpinion}
	if question.Position.Outcome() != board.Ongoing {
		return nil
	}
	analyst, err := w.sharedProver()
	if err != nil {
		return err
	}
	var nodes enginepool.Nodes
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
