package solverctl

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
	"lastpiece/db"
)

// atRest copies a bench's file as it would be sent to a friend.
func (b *bench) atRest() string {
	b.t.Helper()
	b.restart()
	content, err := os.ReadFile(b.store.Path())
	must(b.t, err)
	return savedAs(b.t, "friend.db", content)
}

func TestAFriendsFileIsReplayedAndLeftAsItWas(t *testing.T) {
	theirs, ours, target := newBench(t), newBench(t), kingToMove(t)
	target.Solution = "Rook against king"
	result := theirs.prove(target, SolveOptions{})
	other := twoPawns(t)
	theirs.change(func(l *ledger) {
		l.tx.PutBound(db.Bound{Position: other.Line.Start.Key(), Winner: board.White, AtLeast: db.Never})
	})
	path := theirs.atRest()
	before, err := os.ReadFile(path)
	must(t, err)

	imported := ours.take(path, ImportOptions{batch: 7})
	if diff := cmp.Diff(theirs.lengths(), ours.lengths()); diff != "" || imported.Rejected > 0 || ours.view(target).Plies != result.Plies {
		t.Errorf("%s: %s", imported, diff)
	}
	if state := ours.view(other).State; state != Open {
		t.Errorf("a friend's bound leaves a position %s", state)
	}
	after, err := os.ReadFile(path)
	must(t, err)
	if beside, _ := filepath.Glob(path + "?*"); !bytes.Equal(before, after) || len(beside) > 0 {
		t.Errorf("the friend's file was touched, or %q left beside it", beside)
	}
	newBench(t).refuses(savedAs(t, "cut.db", before[:len(before)/2]), ImportOptions{}, "damaged or cut short")
}

func TestAFriendsFalseFactsProveNothing(t *testing.T) {
	ours, target, kings := newBench(t), twoPawns(t), ending(t, "7k/8/8/8/8/8/8/K7 w - - 0 1")
	theirs := &bench{t: t}
	theirs.open(filepath.Join(t.TempDir(), "liar.db"), Options{})
	defer func() { must(t, theirs.Close()) }()
	proof := proofBy(t, target, singleSteps{})
	theirs.take(savedAs(t, "proof", certificateText(t, proof)), ImportOptions{})
	lie := func(target Target, move board.Move, plies board.Plies) {
		theirs.change(func(l *ledger) {
			l.tx.PutWins(map[board.Key][]db.Win{new(target.Line.End()).Key(): {{Move: move, Plies: plies, Quiet: 1, Trust: db.Proven, Gate: db.ProofGate}}})
		})
	}
	lie(kings, moveIn(t, kings, "Ka2"), 2)
	lie(opening(t, "e3"), board.NewMove(0, 63, board.NoRole), 2)
	lie(opening(t, "e3 c5"), board.NoMove, 2)
	lie(target, proof.Move, 100)

	imported := ours.take(theirs.store.Path(), ImportOptions{})
	if imported.Rejected != 2 || imported.New != proof.Positions || len(ours.lengths()) != int(proof.Positions) || ours.view(target).Plies != proof.Plies {
		t.Errorf("%s %q", imported, imported.Reasons)
	}
}

func TestDecisionsMergeByIDAndClashesGoToReview(t *testing.T) {
	ann, bob, target := newBench(t), newBench(t), twoPawns(t)
	for _, b := range []*bench{ann, bob} {
		_, err := b.CreateSolution(t.Context(), target)
		must(t, err)
	}
	ann.decide(target, Ruling{Action: Override, Move: moveIn(t, target, "a3")})
	ann.decide(target, Ruling{Action: Note, Text: "slow but sure"})
	skipped := target.Then(moveIn(t, target, "a3"))
	skip := ann.decide(skipped, Ruling{Action: Skip, Plies: 21})
	bob.decide(target, Ruling{Action: Override, Move: moveIn(t, target, "a5")})

	annsFile, bobsFile := ann.atRest(), bob.atRest()
	if got := bob.take(annsFile, ImportOptions{}); got.Decisions != 3 || got.Clashes != 1 || got.Solutions[0].Started || bob.view(skipped).AssumedPlies != 21 {
		t.Errorf("Bob gets %s", got)
	}
	if got := ann.take(bobsFile, ImportOptions{}); got.Decisions != 1 || got.Clashes != 1 || !slices.Equal(ann.inForce(), bob.inForce()) {
		t.Errorf("Ann gets %s, and has %q against %q", got, ann.inForce(), bob.inForce())
	}
	if got := bob.take(annsFile, ImportOptions{}); got.Decisions+got.Clashes > 0 {
		t.Errorf("twice gives %s", got)
	}

	ann.undo(skip)
	if got := bob.take(ann.store.Path(), ImportOptions{}); got.Suggestions != 1 || bob.view(skipped).AssumedPlies != 21 {
		t.Errorf("an undo that would reopen a branch gives %s", got)
	}
	bob.take(ann.store.Path(), ImportOptions{TakeDecisions: true})
	if bob.take(annsFile, ImportOptions{}); bob.view(skipped).AssumedPlies != 0 {
		t.Error("an undone skip still holds")
	}
	bob.prove(target, SolveOptions{})
	if queue := bob.queued(); len(queue) != 1 || queue[0].Reason != db.Clash {
		t.Fatalf("after a run the queue is %+v", queue)
	}
	ann.decide(target, Ruling{Action: Override, Move: moveIn(t, target, "a3")})
	if got := bob.take(ann.store.Path(), ImportOptions{TakeDecisions: true}); got.Clashes > 0 || len(bob.queued()) > 0 {
		t.Errorf("a decision made with both in view gives %s", got)
	}
}

func TestAClashWaitsInAnyOrderUntilAPersonDecides(t *testing.T) {
	target := twoPawns(t)
	var files []string
	for _, move := range []string{"a3", "a5", "a5"} {
		friend := newBench(t)
		friend.decide(target, Ruling{Action: Override, Move: moveIn(t, target, move)})
		files = append(files, friend.store.Path())
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 0, 1}, {1, 2, 0}} {
		b, further := newBench(t), newBench(t)
		for _, file := range order {
			b.take(files[file], ImportOptions{})
		}
		if further.take(b.store.Path(), ImportOptions{}); len(b.queued()) != 1 || len(further.queued()) != 1 {
			t.Errorf("%v leaves %+v, and passes on %+v", order, b.queued(), further.queued())
		}
	}
}

func TestADeletedSolutionComesBackWithItsDecisions(t *testing.T) {
	b, target := newBench(t), twoPawns(t)
	solution, err := b.CreateSolution(t.Context(), target)
	must(t, err)
	b.decide(target, Ruling{Action: Override, Move: moveIn(t, target, "a3")})
	b.undo(b.decide(target, Ruling{Action: Note, Text: "a mistake"}))
	backup := b.atRest()
	must(t, b.DeleteSolution(t.Context(), solution.ID))
	for _, want := range []int64{3, 0} {
		imported := b.take(backup, ImportOptions{})
		if held := b.view(target).Decisions; imported.Decisions != want || len(held) != 1 || held[0].Action != Override {
			t.Errorf("%s, with %+v", imported, held)
		}
	}
}

func TestAFriendsFileWithTooManySolutionsIsRefused(t *testing.T) {
	theirs, root := newBench(t), twoPawns(t)
	theirs.change(func(l *ledger) {
		for number := range 2001 {
			l.tx.AddSolution(Solution{Name: strconv.Itoa(number), Root: root.Line, Objective: db.ForLength})
		}
	})
	newBench(t).refuses(theirs.atRest(), ImportOptions{}, "limit of 2,000 solutions")
}
