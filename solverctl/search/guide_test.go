package search_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/internal/fakeengine"
	"lastpiece/internal/fixture"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func writeGuide(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	workbenchtest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestAGuideThatHoldsTheProofSparesTheSearch(t *testing.T) {
	source, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d5")
	alone := source.Prove(target, search.SolveOptions{})
	for name, format := range map[string]format.Format{"e3_d5.bin": format.Book, "d5.done": format.Watkins, "d5.txt.gz": format.Certificate, "d5.pgn": format.Study} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name)
			_, err := source.Exporter.ExportFile(t.Context(), target, path, exporter.Options{Format: format})
			workbenchtest.Must(t, err)
			// So little patience makes the parts smaller than the proof.
			guided := workbenchtest.NewBench(t).Prove(target, search.SolveOptions{Guides: []string{path}, Budgets: job.BudgetsFor(1 << 15)})
			if guided.Plies > alone.Plies || guided.Nodes > alone.Nodes/5 {
				t.Errorf("%d plies in %d nodes, and without the guide %d in %d", guided.Plies, guided.Nodes, alone.Plies, alone.Nodes)
			}
		})
	}
}

func TestTheProverFinishesTheLinesThatAGuideLeaves(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w - - 0 1")
	slower := workbenchtest.SlowerWin(t, target)
	position := target.Line.End()
	study := fmt.Sprintf("[Variant \"Antichess\"]\n[FEN %q]\n\n1. %s *\n", position.FEN(), position.SAN(slower))
	b.Prove(target, search.SolveOptions{Guides: []string{writeGuide(t, "one.pgn", study)}})
	if row := b.RowOf(target, slower); row.After.State != solution.Proven {
		t.Errorf("the guide's move is %s", row.After.State)
	}
}

// randomGuide is a certificate with a random move in every position of its first plies.
func randomGuide(random *rand.Rand, root board.Position) string {
	lines := []string{"proof 1", "variant antichess", "fen " + root.FEN(), "winner " + root.Turn().String()}
	seen := map[board.Key]bool{}
	var add func(position board.Position, depth int)
	add = func(position board.Position, depth int) {
		moves := position.Moves()
		if depth == 0 || len(moves) == 0 || seen[position.Key()] {
			return
		}
		move := moves[random.IntN(len(moves))]
		seen[position.Key()] = true
		lines = append(lines, strings.Join(strings.Fields(position.FEN())[:4], " ")+"\t"+move.String())
		next := position.After(move)
		for _, defended := range board.Successors(&next) {
			add(defended, depth-1)
		}
	}
	add(root, 3)
	return strings.Join(lines, "\n") + "\n"
}

func TestAGuideOfBadMovesChangesNoResult(t *testing.T) {
	seeds := uint64(3)
	if fixture.Racing {
		seeds = 1
	}
	for target, want := range map[*solution.Target]solution.State{
		new(workbenchtest.Opening(t, "e3 d5")): solution.Proven, new(workbenchtest.Opening(t, workbenchtest.WonByForce)): solution.Proven, new(workbenchtest.Opening(t, workbenchtest.LostByForce)): solution.Refuted,
	} {
		for seed := range seeds {
			text := randomGuide(rand.New(rand.NewPCG(seed, 2)), target.Line.End())
			b, options := workbenchtest.NewBench(t), search.SolveOptions{Guides: []string{writeGuide(t, "bad.txt", text)}, Budgets: job.BudgetsFor(1 << 20)}
			if want == solution.Proven {
				b.Prove(*target, options)
			} else if result := b.Solve(*target, options); result.State != want {
				t.Errorf("%s is %s with guide %d", workbenchtest.Describe(*target), result.State, seed)
			}
		}
	}
}

func TestAGuideForAnotherAimIsRefused(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d5")
	other := workbenchtest.Opening(t, "e4").Line.End()
	for text, want := range map[string]string{
		randomGuide(rand.New(rand.NewPCG(1, 1)), other): "a win for Black",
		"[Variant \"Antichess\"]\n\n1. e3 d5 2. Qh8 *":  "line 3",
	} {
		_, err := b.Solver.Solve(t.Context(), target, search.SolveOptions{Guides: []string{writeGuide(t, "guide.txt", text)}})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "guide.txt") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if names := b.SolutionNames(); len(names) > 0 {
		t.Errorf("a refused run left %v", names)
	}
}

func TestTheReviewSaysWhyTheGuideOrTheEngineWasFollowed(t *testing.T) {
	b, target := workbenchtest.NewBenchWith(t, workbenchtest.EagerEngine(t, fakeengine.Real(t))), workbenchtest.Opening(t, "e3 b6")
	stop := b.SolveInBackground(target, search.SolveOptions{Guides: []string{writeGuide(t, "b6.pgn", "1. e3 b6 2. h3 *")}, Budgets: job.BudgetsFor(1 << 20)})
	var review review.Entry
	workbenchtest.Eventually(t, "the two moves are weighed", func() bool {
		var err error
		review, err = b.Review.Candidates(t.Context(), target)
		workbenchtest.Must(t, err)
		return review.EngineMove != board.NoMove
	})
	if review.GuideMove != workbenchtest.MoveIn(t, target, "h3") || review.Why == "" {
		t.Errorf("the guide's move is %s, because %q", review.GuideMove, review.Why)
	}
	stop()
	stop = b.SolveInBackground(target, search.SolveOptions{Guides: []string{guide.None}, Budgets: job.BudgetsFor(1 << 20)})
	defer stop()
	workbenchtest.Eventually(t, "a run with no guide forgets its move", func() bool {
		review, err := b.Review.Candidates(t.Context(), target)
		workbenchtest.Must(t, err)
		return review.GuideMove == board.NoMove
	})
}

func TestAVerdictDecidesWhichMoveComesFirst(t *testing.T) {
	target := workbenchtest.Opening(t, "e3 b6")
	guided, rival := workbenchtest.MoveIn(t, target, "h3"), workbenchtest.MoveIn(t, target, "a4")
	for overruled, want := range map[bool]board.Move{false: guided, true: rival} {
		favoured := search.FavouredAfterAdvice(target.Line.End(), db.Guidance{Move: guided, Rival: rival, Overruled: overruled},
			advice.Advice{Candidates: []advice.Candidate{{Move: rival}}, Follow: true})
		if !slices.Equal(favoured, []board.Move{want}) {
			t.Errorf("overruled %v: %s come first, want %s", overruled, favoured, want)
		}
	}
}
