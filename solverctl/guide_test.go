package solverctl

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/internal/fakeengine"
	"lastpiece/solverctl/advice"
)

func writeGuide(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestAGuideThatHoldsTheProofSparesTheSearch(t *testing.T) {
	source, target := newBench(t), opening(t, "e3 d5")
	alone := source.prove(target, SolveOptions{})
	for name, format := range map[string]Format{"e3_d5.bin": Book, "d5.done": Watkins, "d5.txt.gz": Certificate, "d5.pgn": Study} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name)
			_, err := source.ExportFile(t.Context(), target, path, ExportOptions{Format: format})
			must(t, err)
			// So little patience makes the parts smaller than the proof.
			guided := newBench(t).prove(target, SolveOptions{Guide: path, Patience: 1 << 15})
			if guided.Plies > alone.Plies || guided.Nodes > alone.Nodes/5 {
				t.Errorf("%d plies in %d nodes, and without the guide %d in %d", guided.Plies, guided.Nodes, alone.Plies, alone.Nodes)
			}
		})
	}
}

func TestTheProverFinishesTheLinesThatAGuideLeaves(t *testing.T) {
	b, target := newBench(t), ending(t, "8/8/8/8/8/1p6/8/R7 w - - 0 1")
	slower := slowerWin(t, target)
	position := target.Line.End()
	study := fmt.Sprintf("[Variant \"Antichess\"]\n[FEN %q]\n\n1. %s *\n", position.FEN(), position.SAN(slower))
	b.prove(target, SolveOptions{Guide: writeGuide(t, "one.pgn", study)})
	if row := b.rowOf(target, slower); row.After.State != Proven {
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
		for _, defended := range successors(&next) {
			add(defended, depth-1)
		}
	}
	add(root, 3)
	return strings.Join(lines, "\n") + "\n"
}

func TestAGuideOfBadMovesChangesNoResult(t *testing.T) {
	for target, want := range map[*Target]State{
		new(opening(t, "e3 d5")): Proven, new(opening(t, wonByForce)): Proven, new(opening(t, lostByForce)): Refuted,
	} {
		for seed := range uint64(3) {
			text := randomGuide(rand.New(rand.NewPCG(seed, 2)), target.Line.End())
			b, options := newBench(t), SolveOptions{Guide: writeGuide(t, "bad.txt", text), Patience: 1 << 20}
			if want == Proven {
				b.prove(*target, options)
			} else if result := b.solve(*target, options); result.State != want {
				t.Errorf("%s is %s with guide %d", describe(*target), result.State, seed)
			}
		}
	}
}

func TestAGuideForAnotherAimIsRefused(t *testing.T) {
	b, target := newBench(t), opening(t, "e3 d5")
	other := opening(t, "e4").Line.End()
	for text, want := range map[string]string{
		randomGuide(rand.New(rand.NewPCG(1, 1)), other): "a win for Black",
		"[Variant \"Antichess\"]\n\n1. e3 d5 2. Qh8 *":  "line 3",
	} {
		_, err := b.Solve(t.Context(), target, SolveOptions{Guide: writeGuide(t, "guide.txt", text)})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "guide.txt") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if names := b.solutionNames(); len(names) > 0 {
		t.Errorf("a refused run left %v", names)
	}
}

func TestTheReviewSaysWhyTheGuideOrTheEngineWasFollowed(t *testing.T) {
	b, target := newBenchWith(t, eagerEngine(t, fakeengine.Real(t))), opening(t, "e3 b6")
	stop := b.solveInBackground(target, SolveOptions{Guide: writeGuide(t, "b6.pgn", "1. e3 b6 2. h3 *"), Patience: 1 << 20})
	var review Review
	eventually(t, "the two moves are weighed", func() bool {
		var err error
		review, err = b.Candidates(t.Context(), target)
		must(t, err)
		return review.EngineMove != board.NoMove
	})
	if review.GuideMove != moveIn(t, target, "h3") || review.Why == "" {
		t.Errorf("the guide's move is %s, because %q", review.GuideMove, review.Why)
	}
	stop()
	stop = b.solveInBackground(target, SolveOptions{Patience: 1 << 20})
	defer stop()
	eventually(t, "a run without the guide forgets its move", func() bool {
		review, err := b.Candidates(t.Context(), target)
		must(t, err)
		return review.GuideMove == board.NoMove
	})
}

func TestAVerdictDecidesWhichMoveIsCheaper(t *testing.T) {
	target := opening(t, "e3 b6")
	guided, rival := moveIn(t, target, "h3"), moveIn(t, target, "a4")
	for overruled, want := range map[bool]board.Move{false: guided, true: rival} {
		n := &node{work: &work{}}
		n.work.Guidance = db.Guidance{Move: guided, Rival: rival, Overruled: overruled}
		new(run).learnAdvice(n, advice.Advice{Candidates: []advice.Candidate{{Move: rival}}, Follow: true})
		if other := guided ^ rival ^ want; n.work.cost(want) >= n.work.cost(other) {
			t.Errorf("overruled %v: %s does not come first", overruled, want)
		}
	}
}
