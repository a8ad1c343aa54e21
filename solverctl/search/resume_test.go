package search_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

const solverFileVariable = "LASTPIECE_TEST_SOLVER_FILE"

// TestSolverProcess is the other process of TestKilledSolver.
func TestSolverProcess(t *testing.T) {
	path := os.Getenv(solverFileVariable)
	if path == "" {
		t.Skip("runs only as a child of TestKilledSolver")
	}
	b := &workbenchtest.Bench{T: t}
	b.Open(path, job.Options{Threads: 1})
	b.Solve(workbenchtest.Unsolvable(t), search.SolveOptions{Budgets: job.BudgetsFor(1 << 17)})
}

func effortOn(b *workbenchtest.Bench, target solution.Target) proof.Nodes {
	review, err := b.Review.Candidates(context.Background(), target)
	workbenchtest.Must(b.T, err)
	return review.Effort
}

func TestKilledSolver(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Unsolvable(t)
	easy, hard := root.Then(workbenchtest.MoveIn(t, root, "d5")), root.Then(workbenchtest.MoveIn(t, root, "b6"))
	solver := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestSolverProcess$")
	solver.Env = append(os.Environ(), solverFileVariable+"="+b.Facts.DB.Path())
	workbenchtest.Must(t, solver.Start())
	workbenchtest.Eventually(t, "the other process has proven a defence", func() bool { return b.View(easy).State == solution.Proven })

	if _, err := b.Solver.Solve(t.Context(), root, workbenchtest.Hasty); !errors.Is(err, db.ErrLocked) {
		t.Errorf("a second solver got %v", err)
	}
	move := workbenchtest.MoveIn(t, hard, "a4")
	b.Decide(hard, review.Ruling{Action: record.Override, Move: move})
	workbenchtest.Eventually(t, "the other process works on the override", func() bool {
		review, err := b.Review.Candidates(t.Context(), hard)
		workbenchtest.Must(t, err)
		return review.Candidates[0].Move == move && review.Candidates[0].Effort > 0
	})

	workbenchtest.Must(t, solver.Process.Kill())
	if solver.Wait() == nil {
		t.Fatal("the solver ended by itself")
	}
	b.Restart()
	if checked, err := b.Solutions.Verify(t.Context(), easy, nil); err != nil || !checked.OK {
		t.Errorf("after the kill: %+v, %v", checked, err)
	}
	before := effortOn(b, hard)
	stop := b.SolveInBackground(root, search.SolveOptions{Budgets: job.BudgetsFor(1 << 17)})
	workbenchtest.Eventually(t, "the work goes on from where it was", func() bool { return effortOn(b, hard) > before })
	if result := stop(); result.State != solution.Open || b.View(hard).Move != move {
		t.Errorf("%+v, trying %s", result, b.View(hard).Move)
	}
}

func TestARunThatIsStoppedAgainAndAgainFinishes(t *testing.T) {
	b, target := workbenchtest.NewBenchWith(t, job.Options{Threads: 1}), workbenchtest.Opening(t, "e3 g6")
	var interrupted proof.Nodes
	for limit := time.Millisecond; ; limit += limit / 2 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		result, err := b.Solver.Solve(ctx, target, search.SolveOptions{Budgets: job.BudgetsFor(1 << 14)})
		cancel()
		workbenchtest.Must(t, err)
		if result.State == solution.Proven {
			break
		}
		interrupted += result.Nodes
		b.Restart()
	}
	if interrupted == 0 {
		t.Error("no run was stopped in its work")
	}
	final := b.Prove(target, workbenchtest.Hasty)
	b.Change(func(l *facts.Ledger) {
		if position := target.Line.End(); l.Tx.Search().WorkMove(position.Key(), target.Winner) != 0 {
			t.Error("the proven root still has its work")
		}
		// The run that closed it may have been stopped before it had counted.
		history := slices.DeleteFunc(l.Tx.Solutions().History(record.SolutionID(1)), func(m record.Milestone) bool { return m.Positions == 0 })
		if len(history) != 1 || history[0].Positions != final.Positions {
			t.Errorf("history: %+v", history)
		}
	})
}

func TestFinishedProofsDeepInAnOpenPositionAreSaved(t *testing.T) {
	b, root := workbenchtest.NewBenchWith(t, job.Options{Threads: 1}), workbenchtest.Opening(t, "e3 a6")
	ctx, cancel := context.WithTimeout(t.Context(), workbenchtest.GiveUpAfter)
	defer cancel()
	var saved solution.Target
	options := search.SolveOptions{Budgets: job.BudgetsFor(1 << 13)}
	options.Watcher.Log = func(e job.Event) {
		if strings.HasPrefix(e.Text, "proven") && len(e.Line.Moves) >= len(root.Line.Moves)+4 {
			saved = solution.Target{Line: e.Line, Winner: root.Winner}
			cancel()
		}
	}
	result, err := b.Solver.Solve(ctx, root, options)
	workbenchtest.Must(t, err)
	if result.State != solution.Open || len(saved.Line.Moves) == 0 {
		t.Fatalf("nothing two moves down was proven in %d nodes", result.Nodes)
	}
	b.Restart()
	if view := b.View(saved); view.State != solution.Proven {
		t.Errorf("%s is %s", saved.Line, view.State)
	}
}
