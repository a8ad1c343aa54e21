package importer_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

// decideAtRandom overrides, skips or undoes somewhere below a target.
func decideAtRandom(b *workbenchtest.Bench, random *rand.Rand, target solution.Target) {
	for range 2 * random.IntN(3) {
		moves := new(target.Line.End()).Moves()
		if next := target.Then(moves[random.IntN(len(moves))]); new(next.Line.End()).Outcome() == board.Ongoing {
			target = next
		}
	}
	// A ruling that does not fit its position is refused, which does no harm here.
	switch moves := new(target.Line.End()).Moves(); random.IntN(5) {
	case 0:
		_, _ = b.Review.Undo(b.T.Context(), "")
	case 1:
		_, _ = b.Review.Decide(b.T.Context(), target, review.Ruling{Action: record.Skip, Plies: board.Plies(20 + 2*random.IntN(20))})
	default:
		_, _ = b.Review.Decide(b.T.Context(), target, review.Ruling{Action: record.Override, Move: moves[random.IntN(len(moves))]})
	}
}

func TestNoImportLengthensOrReopensASolution(t *testing.T) {
	var suggested, taken int64
	for seed := range uint64(12) {
		random, target := rand.New(rand.NewPCG(seed, 14)), workbenchtest.TwoPawns(t)
		mine, theirs := workbenchtest.NewBench(t), workbenchtest.NewBench(t)
		length := func() board.Plies {
			result := mine.Solve(target, search.SolveOptions{})
			return max(result.Plies, result.AssumedPlies)
		}
		if seed%3 == 0 {
			mine.Decide(target, review.Ruling{Action: record.Skip, Plies: 40})
		}
		for range 4 {
			if seed%2 == 0 {
				decideAtRandom(mine, random, target)
			}
			before := length()
			if random.IntN(2) == 0 {
				theirs.Take(mine.Facts.DB.Path(), importer.Options{TakeDecisions: true})
			}
			for range 3 {
				decideAtRandom(theirs, random, target)
			}
			if random.IntN(3) > 0 {
				theirs.Solve(target, search.SolveOptions{})
			}
			imported := mine.Take(theirs.Facts.DB.Path(), importer.Options{})
			suggested, taken = suggested+imported.Suggestions, taken+imported.Decisions
			solutions, err := mine.Solutions.List(t.Context())
			workbenchtest.Must(t, err)
			if after := length(); after == 0 || after > before || len(solutions) != 1 {
				t.Fatalf("seed %d: %d plies became %d, in %d solutions, with %q", seed, before, after, len(solutions), mine.InForce())
			}
		}
	}
	if suggested < 10 || taken < 10 {
		t.Errorf("only %d decisions were suggested, and %d taken", suggested, taken)
	}
}

func TestALongerOverrideIsSuggestedOnceAndTakenOnRequest(t *testing.T) {
	mine, theirs, target := workbenchtest.NewBench(t), workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	mine.Take(workbenchtest.SavedAs(t, "short.txt", workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, target, workbenchtest.DoubleStep{}))), importer.Options{})
	short, slow := mine.View(target), workbenchtest.MoveIn(t, target, "a3")
	theirs.Prove(target.Then(workbenchtest.MoveIn(t, target, "a5")), search.SolveOptions{})
	theirs.Prove(target, search.SolveOptions{})
	for _, row := range theirs.View(target).Rows {
		if row.Move != short.Move {
			slow = row.Move
		}
	}
	theirs.Decide(target, review.Ruling{Action: record.Override, Move: slow})

	imported := mine.Take(theirs.Facts.DB.Path(), importer.Options{})
	if queue := mine.Queued(); imported.Suggestions != 1 || len(queue) != 1 || queue[0].Reason != record.Suggestion || queue[0].SuggestedMove != slow {
		t.Fatalf("%s, with the queue %+v", imported, queue)
	}
	mine.Decide(target, review.Ruling{Action: record.Approve})
	if again := mine.Take(theirs.Facts.DB.Path(), importer.Options{}); again.Suggestions != 0 || len(mine.Queued()) != 0 {
		t.Errorf("a suggestion that was turned down comes back: %s", again)
	}
	if forced := mine.Take(theirs.Facts.DB.Path(), importer.Options{TakeDecisions: true}); forced.Decisions != 1 {
		t.Errorf("on request: %s", forced)
	}
}

func TestTheSummaryIsOfTheSolutionAndNotOfItsBranch(t *testing.T) {
	b, source := workbenchtest.NewBench(t), workbenchtest.NewBench(t)
	whole, branch := workbenchtest.Opening(t, "e3"), workbenchtest.Opening(t, "e3 d5")
	whole.Winner = board.White
	workbenchtest.Must(t, workbenchtest.Failure(b.Solutions.Create(t.Context(), whole)))
	source.Prove(branch, search.SolveOptions{})
	for _, path := range []string{workbenchtest.SavedAs(t, "d5.txt", workbenchtest.CertificateText(t, source.Certificate(branch))), source.Facts.DB.Path()} {
		got := b.Take(path, importer.Options{}).Solutions
		if len(got) != 1 || !strings.HasPrefix(got[0].String(), "1.e3 for White: open, as before; its branch") || got[0].Part.After.State != solution.Proven {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestARehearsalReportsAndChangesNothing(t *testing.T) {
	b := workbenchtest.NewBench(t)
	path, before := workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, workbenchtest.TwoPawns(t), workbenchtest.SingleSteps{}))), b.Contents()
	var rehearsed importer.Imported
	workbenchtest.Must(t, b.Rehearse(t.Context(), func(w *solverctl.Workbench) (err error) {
		rehearsed, err = w.Importer.Import(t.Context(), path, importer.Options{})
		return err
	}))
	left, _ := filepath.Glob(filepath.Join(filepath.Dir(b.Facts.DB.Path()), ".lastpiece*"))
	if !slices.Equal(b.Contents(), before) || len(left) > 0 {
		t.Errorf("the file has changed, or %q is left", left)
	}
	if actual := b.Take(path, importer.Options{}); actual.New == 0 || actual.String() != rehearsed.String() {
		t.Errorf("the rehearsal gave %s, and the import %s", rehearsed, actual)
	}
}

func chapterOf(moves string) string {
	return "[ChapterName \"x\"]\n[Variant \"Antichess\"]\n[Orientation \"white\"]\n\n" + moves + " *\n\n"
}

func TestAStudysFirstChapterAndItsLatestVersionHold(t *testing.T) {
	b, target, path := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 b6"), filepath.Join(t.TempDir(), "study.pgn")
	workbenchtest.Must(t, workbenchtest.Failure(b.Solutions.Create(t.Context(), target)))
	a, other := chapterOf("1. e3 b6 2. a4"), chapterOf("1. e3 b6 2. Ba6")
	for i, version := range []struct{ text, want string }{{a + other, "a4"}, {other, "Ba6"}, {a, "a4"}, {a, "a4"}, {other + a, "Ba6"}} {
		imported := b.Take(workbenchtest.SavedAs(t, path, version.text), importer.Options{})
		if !b.RowOf(target, workbenchtest.MoveIn(t, target, version.want)).Overridden || (imported.Decisions == 0) != (i == 3) || imported.Clashes > 0 {
			t.Errorf("version %d: %s, and in force are %q", i+1, imported, b.InForce())
		}
	}
}

func TestLichesssRemarksOnTheResultAreNobodysNotes(t *testing.T) {
	b := workbenchtest.NewBench(t)
	text := chapterOf("1. e3 { 1-0 Game ends by variant rule. } b6 { mine } { 0-1 Black wins by checkmate. } 2. a4 { 1/2-1/2 Draw by stalemate. } " +
		"e6 { 1-0 White wins. } 3. Ra3 { 1-0 is likely. }")
	b.Take(workbenchtest.SavedAs(t, "study.pgn", text), importer.Options{})
	notes := slices.DeleteFunc(b.InForce(), func(row string) bool { return !strings.HasPrefix(row, "note") })
	if want := []string{"note 1.e3 b6 2.a4 e6 3.Ra3: 1-0 is likely.", "note 1.e3 b6: mine"}; !slices.Equal(notes, want) {
		t.Errorf("got %q", notes)
	}
}

func TestAGameThatCannotBeReadIsLeftOutAndNamed(t *testing.T) {
	text := "1. e3 b6 1-0\n\n[Variant \"Horde\"]\n1. e4 0-1\n\n[Event \"x\"]\n1. e3 b5 2. a3 1-0\n\n[Event \"y\"]\n1. N f3 0.5-0.5\n"
	imported := workbenchtest.NewBench(t).Take(workbenchtest.SavedAs(t, "games.pgn", text), importer.Options{})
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
	return workbenchtest.SavedAs(t, "notes.pgn", chapterOf("1. e3 b6 "+notes.String()))
}

func TestADecisionGetsItsTurnDuringAnImport(t *testing.T) {
	const count = 60_000
	b, path, done := workbenchtest.NewBench(t), manyNotes(t, count), make(chan error, 1)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { done <- workbenchtest.Failure(b.Importer.Import(ctx, path, importer.Options{})) }()
	stored := func() (counted int64) {
		workbenchtest.Must(t, b.Facts.DB.View(t.Context(), func(tx *db.Tx) error {
			counted = tx.Count(db.Steered)
			return nil
		}))
		return counted
	}
	workbenchtest.Eventually(t, "the first notes are stored", func() bool { return stored() > 0 })
	b.Decide(workbenchtest.TwoPawns(t), review.Ruling{Action: record.Note, Text: "mine"})
	if stored() > count {
		t.Error("the decision waited for the whole import")
	}
	cancel()
	if err := <-done; err != nil && !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func BenchmarkImportNotes(b *testing.B) {
	path := manyNotes(b, 10_000)
	for b.Loop() {
		if imported := workbenchtest.NewBench(b).Take(path, importer.Options{}); imported.Decisions < 10_000 {
			b.Fatal(imported)
		}
	}
}

func TestThousandsOfOverridesAreTriedAFewAtATime(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 b6")
	solution, err := b.Solutions.Create(t.Context(), target)
	workbenchtest.Must(t, err)
	b.Change(func(l *facts.Ledger) {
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
				l.Tx.Decisions().AddDecision(record.Decision{Action: record.Override, Solution: solution.ID, Line: before, Winner: target.Winner, Move: line.Moves[ply]})
			}
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	open := 0
	workbenchtest.Must(t, workbenchtest.Failure(b.Solver.Solve(ctx, target, search.SolveOptions{Watcher: job.Watcher{Progress: func(progress job.Progress) {
		open = max(open, progress.Open)
		cancel()
	}}})))
	if open == 0 || open > 2000 {
		t.Errorf("%d positions were open at once", open)
	}
}

func TestAFolderNeedsNoForcedMovesAndMayHoldAPartialBook(t *testing.T) {
	source, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 g6")
	source.Prove(target, search.SolveOptions{})
	proof := source.Certificate(target)
	var chosen, belowRoot []book.Record
	for key, win := range proof.Wins() {
		position := key.Position()
		record := book.Record{Key: book.KeyOf(&position), Move: win.Move, Weight: 300}
		if position.CountMoves() > 1 {
			chosen = append(chosen, record)
		}
		record.Weight = book.WinIn(win.Plies)
		if win.Plies < proof.Plies {
			belowRoot = append(belowRoot, record)
		}
	}
	if len(chosen) == int(proof.Positions) {
		t.Fatal("the proof has no forced move")
	}
	root := book.Record{Key: book.KeyOf(new(proof.Root())), Move: proof.Move, Weight: 300}
	for name, files := range map[string]map[string][]book.Record{
		"no forced moves": {"e3_g6_pos_low.bin": chosen},
		"a partial book":  {"e3_g6_pos_low.bin": {root}, "e3_g6.bin": belowRoot},
	} {
		b, folder := workbenchtest.NewBench(t), t.TempDir()
		for file, records := range files {
			workbenchtest.SavedAs(t, filepath.Join(folder, file), workbenchtest.RecordsAsBook(t, records...))
		}
		imported := b.Take(workbenchtest.SavedAs(t, filepath.Join(folder, "e3_g6.spec"), "[meta]\nopening=e3_g6\n"), importer.Options{})
		if got := b.View(target); got.State != solution.Proven || got.Plies != proof.Plies || imported.Rejected > 0 {
			t.Errorf("%s: %s, and the root is %s", name, imported, got.State)
		}
	}
}
