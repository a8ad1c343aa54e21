package solverctl

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"lastpiece/db"
	"lastpiece/enginepool"
)

const solverFileVariable = "LASTPIECE_TEST_SOLVER_FILE"

// TestSolverProcess is the other process of TestKilledSolver.
func TestSolverProcess(t *testing.T) {
	path := os.Getenv(solverFileVariable)
	if path == "" {
		t.Skip("runs only as a child of TestKilledSolver")
	}
	b := &bench{t: t}
	b.open(path, Options{Threads: 1})
	b.solve(unsolvable(t), SolveOptions{Patience: 1 << 17})
}

func (b *bench) effortOn(target Target) enginepool.Nodes {
	review, err := b.Candidates(context.Background(), target)
	must(b.t, err)
	return review.Effort
}

func TestKilledSolver(t *testing.T) {
	b, root := newBench(t), unsolvable(t)
	easy, hard := root.Then(moveIn(t, root, "d5")), root.Then(moveIn(t, root, "b6"))
	solver := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestSolverProcess$")
	solver.Env = append(os.Environ(), solverFileVariable+"="+b.store.Path())
	must(t, solver.Start())
	eventually(t, "the other process has proven a defence", func() bool { return b.view(easy).State == Proven })

	if _, err := b.Solve(t.Context(), root, hasty); !errors.Is(err, ErrLocked) {
		t.Errorf("a second solver got %v", err)
	}
	move := moveIn(t, hard, "a4")
	b.decide(hard, Ruling{Action: Override, Move: move})
	eventually(t, "the other process works on the override", func() bool {
		review, err := b.Candidates(t.Context(), hard)
		must(t, err)
		return review.Candidates[0].Move == move && review.Candidates[0].Effort > 0
	})

	must(t, solver.Process.Kill())
	if solver.Wait() == nil {
		t.Fatal("the solver ended by itself")
	}
	b.restart()
	if checked, err := b.Verify(t.Context(), easy, nil); err != nil || !checked.OK {
		t.Errorf("after the kill: %+v, %v", checked, err)
	}
	before := b.effortOn(hard)
	stop := b.solveInBackground(root, SolveOptions{Patience: 1 << 17})
	eventually(t, "the work goes on from where it was", func() bool { return b.effortOn(hard) > before })
	if result := stop(); result.State != Open || b.view(hard).Move != move {
		t.Errorf("%+v, trying %s", result, b.view(hard).Move)
	}
}

func TestARunThatIsStoppedAgainAndAgainFinishes(t *testing.T) {
	b, target := newBenchWith(t, Options{Threads: 1}), kingToMove(t)
	for runs := 1; ; runs++ {
		ctx, cancel := context.WithCancel(t.Context())
		events, options := 0, hasty
		options.Watcher.Log = func(Event) {
			if events++; events > runs {
				cancel()
			}
		}
		result, err := b.Solve(ctx, target, options)
		cancel()
		if must(t, err); result.State == Proven {
			if runs == 1 {
				t.Error("the run was never stopped")
			}
			break
		}
		b.restart()
	}
	b.prove(target, hasty)
	b.change(func(l *ledger) {
		if position := target.Line.End(); l.tx.WorkMove(position.Key(), target.Winner) != 0 {
			t.Error("the proven root still has its work")
		}
		if history := l.tx.History(db.SolutionID(1)); len(history) != 1 {
			t.Errorf("history: %+v", history)
		}
	})
}

func TestFinishedProofsDeepInAnOpenPositionAreSaved(t *testing.T) {
	b, root := newBenchWith(t, Options{Threads: 1}), opening(t, "e3 a6")
	ctx, cancel := context.WithTimeout(t.Context(), giveUpAfter)
	defer cancel()
	var saved Target
	options := SolveOptions{Patience: 1 << 13}
	options.Watcher.Log = func(e Event) {
		if strings.HasPrefix(e.Text, "proven") && len(e.Line.Moves) >= len(root.Line.Moves)+4 {
			saved = Target{Line: e.Line, Winner: root.Winner}
			cancel()
		}
	}
	result, err := b.Solve(ctx, root, options)
	if must(t, err); result.State != Open || len(saved.Line.Moves) == 0 {
		t.Fatalf("nothing two moves down was proven in %d nodes", result.Nodes)
	}
	b.restart()
	if view := b.view(saved); view.State != Proven {
		t.Errorf("%s is %s", saved.Line, view.State)
	}
}
