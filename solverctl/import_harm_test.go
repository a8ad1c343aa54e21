package solverctl

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/exchange/book"
)

// decideAtRandom overrides, skips or undoes somewhere below a target.
func (b *bench) decideAtRandom(random *rand.Rand, target Target) {
	for range 2 * random.IntN(3) {
		moves := new(target.Line.End()).Moves()
		if next := target.Then(moves[random.IntN(len(moves))]); new(next.Line.End()).Outcome() == board.Ongoing {
			target = next
		}
	}
	// A ruling that does not fit its position is refused, which does no harm here.
	switch moves := new(target.Line.End()).Moves(); random.IntN(5) {
	case 0:
		_, _ = b.Undo(b.t.Context(), "")
	case 1:
		_, _ = b.Decide(b.t.Context(), target, Ruling{Action: Skip, Plies: board.Plies(20 + 2*random.IntN(20))})
	default:
		_, _ = b.Decide(b.t.Context(), target, Ruling{Action: Override, Move: moves[random.IntN(len(moves))]})
	}
}

func TestNoImportLengthensOrReopensASolution(t *testing.T) {
	var suggested, taken int64
	for seed := range uint64(12) {
		random, target := rand.New(rand.NewPCG(seed, 14)), twoPawns(t)
		mine, theirs := newBench(t), newBench(t)
		length := func() board.Plies {
			result := mine.solve(target, SolveOptions{})
			return max(result.Plies, result.AssumedPlies)
		}
		if seed%3 == 0 {
			mine.decide(target, Ruling{Action: Skip, Plies: 40})
		}
		for range 4 {
			if seed%2 == 0 {
				mine.decideAtRandom(random, target)
			}
			before := length()
			if random.IntN(2) == 0 {
				theirs.take(mine.store.Path(), ImportOptions{TakeDecisions: true})
			}
			for range 3 {
				theirs.decideAtRandom(random, target)
			}
			if random.IntN(3) > 0 {
				theirs.solve(target, SolveOptions{})
			}
			imported := mine.take(theirs.store.Path(), ImportOptions{})
			suggested, taken = suggested+imported.Suggestions, taken+imported.Decisions
			solutions, err := mine.Solutions(t.Context())
			must(t, err)
			if after := length(); after == 0 || after > before || len(solutions) != 1 {
				t.Fatalf("seed %d: %d plies became %d, in %d solutions, with %q", seed, before, after, len(solutions), mine.inForce())
			}
		}
	}
	if suggested < 10 || taken < 10 {
		t.Errorf("only %d decisions were suggested, and %d taken", suggested, taken)
	}
}

func TestALongerOverrideIsSuggestedOnceAndTakenOnRequest(t *testing.T) {
	mine, theirs, target := newBench(t), newBench(t), twoPawns(t)
	mine.take(savedAs(t, "short.txt", certificateText(t, proofBy(t, target, doubleStep{}))), ImportOptions{})
	short, slow := mine.view(target), moveIn(t, target, "a3")
	theirs.prove(target.Then(moveIn(t, target, "a5")), SolveOptions{})
	theirs.prove(target, SolveOptions{})
	for _, row := range theirs.view(target).Rows {
		if row.Move != short.Move {
			slow = row.Move
		}
	}
	theirs.decide(target, Ruling{Action: Override, Move: slow})

	imported := mine.take(theirs.store.Path(), ImportOptions{})
	if queue := mine.queued(); imported.Suggestions != 1 || len(queue) != 1 || queue[0].Reason != db.Suggestion || queue[0].SuggestedMove != slow {
		t.Fatalf("%s, with the queue %+v", imported, queue)
	}
	mine.decide(target, Ruling{Action: Approve})
	if again := mine.take(theirs.store.Path(), ImportOptions{}); again.Suggestions != 0 || len(mine.queued()) != 0 {
		t.Errorf("a suggestion that was turned down comes back: %s", again)
	}
	if forced := mine.take(theirs.store.Path(), ImportOptions{TakeDecisions: true}); forced.Decisions != 1 {
		t.Errorf("on request: %s", forced)
	}
}

func TestTheSummaryIsOfTheSolutionAndNotOfItsBranch(t *testing.T) {
	b, source := newBench(t), newBench(t)
	whole, branch := opening(t, "e3"), opening(t, "e3 d5")
	whole.Winner = board.White
	must(t, failure(b.CreateSolution(t.Context(), whole)))
	source.prove(branch, SolveOptions{})
	for _, path := range []string{savedAs(t, "d5.txt", certificateText(t, source.certificate(branch))), source.store.Path()} {
		got := b.take(path, ImportOptions{}).Solutions
		if len(got) != 1 || !strings.HasPrefix(got[0].String(), "1.e3 for White: open, as before; its branch") || got[0].Part.After.State != Proven {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestARehearsalReportsAndChangesNothing(t *testing.T) {
	b := newBench(t)
	path, before := savedAs(t, "proof.txt", certificateText(t, proofBy(t, twoPawns(t), singleSteps{}))), b.contents()
	var rehearsed Imported
	must(t, b.Rehearse(t.Context(), func(w *Workbench) (err error) {
		rehearsed, err = w.Import(t.Context(), path, ImportOptions{})
		return err
	}))
	left, _ := filepath.Glob(filepath.Join(filepath.Dir(b.store.Path()), ".lastpiece*"))
	if !slices.Equal(b.contents(), before) || len(left) > 0 {
		t.Errorf("the file has changed, or %q is left", left)
	}
	if real := b.take(path, ImportOptions{}); real.New == 0 || real.String() != rehearsed.String() {
		t.Errorf("the rehearsal gave %s, and the import %s", rehearsed, real)
	}
}

func chapterOf(moves string) string {
	return "[ChapterName \"x\"]\n[Variant \"Antichess\"]\n[Orientation \"white\"]\n\n" + moves + " *\n\n"
}

func TestAStudysFirstChapterAndItsLatestVersionHold(t *testing.T) {
	b, target, path := newBench(t), opening(t, "e3 b6"), filepath.Join(t.TempDir(), "study.pgn")
	must(t, failure(b.CreateSolution(t.Context(), target)))
	a, other := chapterOf("1. e3 b6 2. a4"), chapterOf("1. e3 b6 2. Ba6")
	for i, version := range []struct{ text, want string }{{a + other, "a4"}, {other, "Ba6"}, {a, "a4"}, {a, "a4"}, {other + a, "Ba6"}} {
		imported := b.take(savedAs(t, path, version.text), ImportOptions{})
		if !b.rowOf(target, moveIn(t, target, version.want)).Overridden || (imported.Decisions == 0) != (i == 3) || imported.Clashes > 0 {
			t.Errorf("version %d: %s, and in force are %q", i+1, imported, b.inForce())
		}
	}
}

func TestLichesssRemarksOnTheResultAreNobodysNotes(t *testing.T) {
	b := newBench(t)
	text := chapterOf("1. e3 { 1-0 Game ends by variant rule. } b6 { mine } { 0-1 Black wins by checkmate. } 2. a4 { 1/2-1/2 Draw by stalemate. } " +
		"e6 { 1-0 White wins. } 3. Ra3 { 1-0 is likely. }")
	b.take(savedAs(t, "study.pgn", text), ImportOptions{})
	notes := slices.DeleteFunc(b.inForce(), func(row string) bool { return !strings.HasPrefix(row, "note") })
	if want := []string{"note 1.e3 b6 2.a4 e6 3.Ra3: 1-0 is likely.", "note 1.e3 b6: mine"}; !slices.Equal(notes, want) {
		t.Errorf("got %q", notes)
	}
}

func TestAGameThatCannotBeReadIsLeftOutAndNamed(t *testing.T) {
	text := "1. e3 b6 1-0\n\n[Variant \"Horde\"]\n1. e4 0-1\n\n[Event \"x\"]\n1. e3 b5 2. a3 1-0\n\n[Event \"y\"]\n1. N f3 0.5-0.5\n"
	imported := newBench(t).take(savedAs(t, "games.pgn", text), ImportOptions{})
	if got := fmt.Sprint(imported.LeftOut); len(imported.Games) != 2 || imported.Games[1].Number != 4 ||
		!strings.HasPrefix(got, "[{2 3 the variant") || !strings.Contains(got, "{3 7 move 2: a3 is not legal") {
		t.Errorf("got %+v", imported)
	}
}

func manyNotes(t testing.TB, count int) string {
	var notes strings.Builder
	for i := range count {
		fmt.Fprintf(&notes, "{ note %d } ", i)
	}
	return savedAs(t, "notes.pgn", chapterOf("1. e3 b6 "+notes.String()))
}

func TestADecisionGetsItsTurnDuringAnImport(t *testing.T) {
	const count = 60_000
	b, path, done := newBench(t), manyNotes(t, count), make(chan error, 1)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { done <- failure(b.Import(ctx, path, ImportOptions{})) }()
	stored := func() (counted int64) {
		must(t, b.store.View(t.Context(), func(tx *db.Tx) error {
			counted = tx.Count(db.Steered)
			return nil
		}))
		return counted
	}
	eventually(t, "the first notes are stored", func() bool { return stored() > 0 })
	b.decide(twoPawns(t), Ruling{Action: Note, Text: "mine"})
	if stored() > count {
		t.Error("the decision waited for the whole import")
	}
	cancel()
	<-done
}

func BenchmarkImportNotes(b *testing.B) {
	path := manyNotes(b, 10_000)
	for b.Loop() {
		if imported := newBench(b).take(path, ImportOptions{}); imported.Decisions < 10_000 {
			b.Fatal(imported)
		}
	}
}

func TestThousandsOfOverridesAreTriedAFewAtATime(t *testing.T) {
	b, target := newBench(t), opening(t, "e3 b6")
	solution, err := b.CreateSolution(t.Context(), target)
	must(t, err)
	b.change(func(l *ledger) {
		random := rand.New(rand.NewPCG(1, 5))
		for range 1500 {
			line := target.Line
			for ply := range 5 {
				moves := new(line.End()).Moves()
				line = line.Then(moves[ply%2*random.IntN(len(moves))])
			}
			// Each move is chosen on the way there, as in a study.
			for ply := 2; ply <= 6; ply += 2 {
				before := board.Line{Start: line.Start, Moves: line.Moves[:ply]}
				l.tx.AddDecision(Decision{Action: Override, Solution: solution.ID, Line: before, Winner: target.Winner, Move: line.Moves[ply]})
			}
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	open := 0
	must(t, failure(b.Solve(ctx, target, SolveOptions{Watcher: Watcher{Progress: func(progress Progress) {
		open = max(open, progress.Open)
		cancel()
	}}})))
	if open == 0 || open > 2000 {
		t.Errorf("%d positions were open at once", open)
	}
}

func TestAFolderNeedsNoForcedMovesAndMayHoldAPartialBook(t *testing.T) {
	source, target := newBench(t), opening(t, "e3 d5")
	source.prove(target, SolveOptions{})
	proof := source.certificate(target)
	var chosen, belowRoot []book.Record
	for key, win := range proof.Wins() {
		position := key.Position()
		record := book.Record{Key: book.KeyOf(&position), Move: win.Move, Weight: 300}
		if position.CountMoves() > 1 {
			chosen = append(chosen, record)
		}
		if record.Weight = book.WinIn(win.Plies); win.Plies < proof.Plies {
			belowRoot = append(belowRoot, record)
		}
	}
	if len(chosen) == int(proof.Positions) {
		t.Fatal("the proof has no forced move")
	}
	root := book.Record{Key: book.KeyOf(new(proof.Root())), Move: proof.Move, Weight: 300}
	for name, files := range map[string]map[string][]book.Record{
		"no forced moves": {"e3_d5_pos_low.bin": chosen},
		"a partial book":  {"e3_d5_pos_low.bin": {root}, "e3_d5.bin": belowRoot},
	} {
		b, folder := newBench(t), t.TempDir()
		for file, records := range files {
			savedAs(t, filepath.Join(folder, file), recordsAsBook(t, records...))
		}
		imported := b.take(savedAs(t, filepath.Join(folder, "e3_d5.spec"), "[meta]\nopening=e3_d5\n"), ImportOptions{})
		if got := b.view(target); got.State != Proven || got.Plies != proof.Plies || imported.Rejected > 0 {
			t.Errorf("%s: %s, and the root is %s", name, imported, got.State)
		}
	}
}
