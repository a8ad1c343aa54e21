package facts_test

import (
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

func throughTheGate(b *workbenchtest.Bench, target solution.Target, moves verify.Strategy) (replayed board.Positions) {
	b.T.Helper()
	strategy := proof.Strategy{}
	for key, win := range workbenchtest.ProofBy(b.T, target, moves).Wins() {
		strategy[key] = win.Move
	}
	checked, err := b.Facts.ProofGate(b.T.Context(), target.Line, target.Winner, strategy)
	workbenchtest.Must(b.T, err)
	return checked.Positions
}

func TestOverlappingPartsOfAProofAreReplayedOnce(t *testing.T) {
	const waits = workbenchtest.Dawdling(8)
	b, root := workbenchtest.NewBench(t), workbenchtest.Caged(t)
	move, err := waits.Choose(new(root.Line.End()))
	workbenchtest.Must(t, err)
	var replayed board.Positions
	for _, defence := range new(root.Then(move.Move).Line.End()).Moves() {
		replayed += throughTheGate(b, root.Then(move.Move).Then(defence), waits)
	}
	// Minimax has closed the root itself.
	replayed += 1 + throughTheGate(b, root, waits)
	if all := workbenchtest.ProofBy(t, root, waits).Positions; replayed != all || b.Certificate(root).Positions != all {
		t.Errorf("%d positions were replayed, of %d", replayed, all)
	}
}

func TestLeavingOutWhatIsStoredLosesNoShorterWin(t *testing.T) {
	gated, whole, root := workbenchtest.NewBench(t), workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	for _, moves := range []verify.Strategy{
		workbenchtest.SingleSteps{}, workbenchtest.AnyMoves(1), workbenchtest.AnyMoves(2), workbenchtest.AnyMoves(1), workbenchtest.DoubleStep{},
	} {
		throughTheGate(gated, root, moves)
		var all []facts.ReplayedFact
		for key, win := range workbenchtest.ProofBy(t, root, moves).Wins() {
			all = append(all, facts.ReplayedFact{Key: key, Win: win})
		}
		whole.Change(func(l *facts.Ledger) { workbenchtest.Must(t, l.AddReplayed(all)) })
		if !slices.Equal(gated.Lengths(), whole.Lengths()) {
			t.Fatalf("after %#v the two files differ", moves)
		}
	}
}
