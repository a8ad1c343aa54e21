package importer_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

// atRest copies a bench's file as it would be sent to someone else.
func atRest(b *workbenchtest.Bench) string {
	b.T.Helper()
	b.Restart()
	content, err := os.ReadFile(b.Facts.DB.Path())
	workbenchtest.Must(b.T, err)
	return workbenchtest.SavedAs(b.T, "friend.db", content)
}

func TestAFriendsFileIsReplayedAndLeftAsItWas(t *testing.T) {
	theirs, ours, target := workbenchtest.NewBench(t), workbenchtest.NewBench(t), workbenchtest.KingToMove(t)
	target.Solution = "Rook against king"
	result := theirs.Prove(target, search.SolveOptions{})
	other := workbenchtest.TwoPawns(t)
	theirs.Change(func(l *facts.Ledger) {
		l.Tx.Bounds().PutBound(db.Bound{Position: other.Line.Start.Key(), Winner: board.White, AtLeast: db.Never})
	})
	path := atRest(theirs)
	before, err := os.ReadFile(path)
	workbenchtest.Must(t, err)

	imported := ours.Take(path, importer.Options{})
	if diff := cmp.Diff(theirs.Lengths(), ours.Lengths()); diff != "" || imported.Rejected > 0 || ours.View(target).Plies != result.Plies {
		t.Errorf("%s: %s", imported, diff)
	}
	if state := ours.View(other).State; state != solution.Open {
		t.Errorf("a friend's bound leaves a position %s", state)
	}
	after, err := os.ReadFile(path)
	workbenchtest.Must(t, err)
	if beside, _ := filepath.Glob(path + "?*"); !bytes.Equal(before, after) || len(beside) > 0 {
		t.Errorf("the friend's file was touched, or %q left beside it", beside)
	}
	workbenchtest.NewBench(t).Refuses(workbenchtest.SavedAs(t, "cut.db", before[:len(before)/2]), importer.Options{}, "damaged or cut short")
}

func TestAFriendsFalseFactsProveNothing(t *testing.T) {
	ours, target, kings := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t), workbenchtest.Ending(t, "7k/8/8/8/8/8/8/K7 w - - 0 1")
	theirs := &workbenchtest.Bench{T: t}
	theirs.Open(filepath.Join(t.TempDir(), "liar.db"), job.Options{})
	defer func() { workbenchtest.Must(t, theirs.Close()) }()
	replayed := workbenchtest.ProofBy(t, target, workbenchtest.SingleSteps{})
	theirs.Take(workbenchtest.SavedAs(t, "proof", workbenchtest.CertificateText(t, replayed)), importer.Options{})
	lie := func(target solution.Target, move board.Move, plies board.Plies) {
		theirs.Change(func(l *facts.Ledger) {
			l.Tx.Facts().PutWins(map[board.Key][]proof.Win{new(target.Line.End()).Key(): {{Move: move, Plies: plies, DTZ: 1, Trust: proof.Proven, Gate: proof.ProofGate}}})
		})
	}
	lie(kings, workbenchtest.MoveIn(t, kings, "Ka2"), 2)
	lie(workbenchtest.Opening(t, "e3"), board.NewMove(0, 63, board.NoRole), 2)
	lie(workbenchtest.Opening(t, "e3 c5"), board.NoMove, 2)
	lie(target, replayed.Move, 100)

	imported := ours.Take(theirs.Facts.DB.Path(), importer.Options{})
	if imported.Rejected != 2 || imported.New != replayed.Positions || len(ours.Lengths()) != int(replayed.Positions) || ours.View(target).Plies != replayed.Plies {
		t.Errorf("%s %q", imported, imported.Reasons)
	}
}

func TestAFriendsFileGivesTheSameInPartsAsWhole(t *testing.T) {
	theirs, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	short, long := workbenchtest.ProofBy(t, target, workbenchtest.DoubleStep{}), workbenchtest.ProofBy(t, target, workbenchtest.SingleSteps{})
	certificate := workbenchtest.SavedAs(t, "long", workbenchtest.CertificateText(t, long))
	theirs.Take(workbenchtest.SavedAs(t, "short", workbenchtest.CertificateText(t, short)), importer.Options{})
	theirs.Prove(workbenchtest.KingToMove(t), search.SolveOptions{})
	theirs.PlantClaim(workbenchtest.KingToMove(t), theirs.View(workbenchtest.KingToMove(t)).Move, 2)
	sound := atRest(theirs)

	flawed := &workbenchtest.Bench{T: t}
	flawed.Open(atRest(theirs), job.Options{})
	flawed.Change(func(l *facts.Ledger) {
		spoiled := map[board.Key][]proof.Win{}
		l.Tx.Facts().EachFact(func(key board.Key, wins []proof.Win) {
			if wins[0].Plies == 4 && len(spoiled) < 3 {
				wins[0].Move, spoiled[key] = board.NewMove(0, 63, board.NoRole), wins
			}
		})
		l.Tx.Facts().PutWins(spoiled)
	})
	workbenchtest.Must(t, flawed.Close())

	for path, flaws := range map[string]int64{sound: 0, flawed.Facts.DB.Path(): 3} {
		take := func(parts int) (importer.Imported, []string) {
			importer.UseParts(t, parts)
			ours := workbenchtest.NewBench(t)
			ours.Take(certificate, importer.Options{})
			return ours.Take(path, importer.Options{}), ours.Lengths()
		}
		whole, want := take(1 << 20)
		inParts, got := take(5)
		if diff := cmp.Diff(want, got); diff != "" || inParts.String() != whole.String() || whole.Rejected != flaws || whole.Better == 0 {
			t.Errorf("whole: %s; in parts: %s\n%s", whole, inParts, diff)
		}
	}
}

func TestDecisionsMergeByIDAndClashesGoToReview(t *testing.T) {
	ann, bob, target := workbenchtest.NewBench(t), workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	for _, b := range []*workbenchtest.Bench{ann, bob} {
		_, err := b.Solutions.Create(t.Context(), target)
		workbenchtest.Must(t, err)
	}
	ann.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, "a3")})
	ann.Decide(target, review.Ruling{Action: record.Note, Text: "slow but sure"})
	skipped := target.Then(workbenchtest.MoveIn(t, target, "a3"))
	skip := ann.Decide(skipped, review.Ruling{Action: record.Skip, Plies: 21})
	bob.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, "a5")})

	annsFile, bobsFile := atRest(ann), atRest(bob)
	if got := bob.Take(annsFile, importer.Options{}); got.Decisions != 3 || got.Clashes != 1 || got.Solutions[0].Started || bob.View(skipped).AssumedPlies != 21 {
		t.Errorf("Bob gets %s", got)
	}
	if got := ann.Take(bobsFile, importer.Options{}); got.Decisions != 1 || got.Clashes != 1 || !slices.Equal(ann.InForce(), bob.InForce()) {
		t.Errorf("Ann gets %s, and has %q against %q", got, ann.InForce(), bob.InForce())
	}
	if got := bob.Take(annsFile, importer.Options{}); got.Decisions+got.Clashes > 0 {
		t.Errorf("twice gives %s", got)
	}

	ann.Undo(skip)
	if got := bob.Take(ann.Facts.DB.Path(), importer.Options{}); got.Suggestions != 1 || bob.View(skipped).AssumedPlies != 21 {
		t.Errorf("an undo that would reopen a branch gives %s", got)
	}
	bob.Take(ann.Facts.DB.Path(), importer.Options{TakeDecisions: true})
	bob.Take(annsFile, importer.Options{})
	if bob.View(skipped).AssumedPlies != 0 {
		t.Error("an undone skip still holds")
	}
	bob.Prove(target, search.SolveOptions{})
	if queue := bob.Queued(); len(queue) != 1 || queue[0].Reason != record.Clash {
		t.Fatalf("after a run the queue is %+v", queue)
	}
	ann.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, "a3")})
	if got := bob.Take(ann.Facts.DB.Path(), importer.Options{TakeDecisions: true}); got.Clashes > 0 || len(bob.Queued()) > 0 {
		t.Errorf("a decision made with both in view gives %s", got)
	}
}

func TestAClashWaitsInAnyOrderUntilAPersonDecides(t *testing.T) {
	target := workbenchtest.TwoPawns(t)
	var files []string
	for _, move := range []string{"a3", "a5", "a5"} {
		friend := workbenchtest.NewBench(t)
		friend.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, move)})
		files = append(files, friend.Facts.DB.Path())
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 0, 1}, {1, 2, 0}} {
		b, further := workbenchtest.NewBench(t), workbenchtest.NewBench(t)
		for _, file := range order {
			b.Take(files[file], importer.Options{})
		}
		further.Take(b.Facts.DB.Path(), importer.Options{})
		if len(b.Queued()) != 1 || len(further.Queued()) != 1 {
			t.Errorf("%v leaves %+v, and passes on %+v", order, b.Queued(), further.Queued())
		}
	}
}

func TestADeletedSolutionComesBackWithItsDecisions(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	solution, err := b.Solutions.Create(t.Context(), target)
	workbenchtest.Must(t, err)
	b.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, "a3")})
	b.Undo(b.Decide(target, review.Ruling{Action: record.Note, Text: "a mistake"}))
	backup := atRest(b)
	workbenchtest.Must(t, b.Solutions.Delete(t.Context(), solution.ID))
	for _, want := range []int64{3, 0} {
		imported := b.Take(backup, importer.Options{})
		if held := b.View(target).Decisions; imported.Decisions != want || len(held) != 1 || held[0].Action != record.Override {
			t.Errorf("%s, with %+v", imported, held)
		}
	}
}

func TestAFriendsFileWithTooManySolutionsIsRefused(t *testing.T) {
	theirs, root := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	theirs.Change(func(l *facts.Ledger) {
		for number := range 2001 {
			l.Tx.Solutions().AddSolution(record.Solution{Name: strconv.Itoa(number), Root: root.Line, Objective: record.ForLength})
		}
	})
	workbenchtest.NewBench(t).Refuses(atRest(theirs), importer.Options{}, "limit of 2,000 solutions")
}

func TestAWriterTakesOverOnlyLookUpsThatAreStillTrue(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d5")
	key := new(target.Line.End()).Key()
	var lookedUp facts.WinCache
	workbenchtest.Must(t, b.Facts.Read(t.Context(), func(l *facts.Ledger) error {
		l.Reuse(&lookedUp)
		l.WinsOf(key)
		return nil
	}))
	b.Prove(target, search.SolveOptions{})
	b.Change(func(l *facts.Ledger) {
		if l.TakeOver(&lookedUp); len(l.WinsOf(key)) == 0 {
			t.Error("the win that was stored meanwhile is not seen")
		}
	})
}
