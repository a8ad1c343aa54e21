package facts_test

import (
	"testing"

	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
)

func TestAMoveThatTiesStillCarriesAnAssumptionUp(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d5")
	played := workbenchtest.MoveIn(t, root, "Qg4")
	rival := root.Then(workbenchtest.MoveIn(t, root, "e4"))
	b.AskProver(root.Then(played), enginepool.Question{Within: 31, Budget: 1 << 20})
	b.AskProver(rival, enginepool.Question{Within: 31, Budget: 1 << 20})
	if view := b.View(root); view.Plies != b.View(rival).Plies+1 || view.Move != played {
		t.Fatalf("there is no tie: %+v", view.Result)
	}
	below := rival.Then(workbenchtest.MoveIn(t, rival, "dxe4"))
	b.Change(func(l *facts.Ledger) {
		position := below.Line.End()
		l.Assume(&position, position.Moves()[0], 20, "a friend")
		l.BackUpLine(below.Line, below.Winner)
		if win, _ := l.WinAt(new(root.Line.End()), root.Winner, proof.Assumed); win.Plies != 22 {
			t.Errorf("the root is assumed to take %d plies", win.Plies)
		}
	})
	if view := b.View(root); view.Move != played {
		t.Errorf("it plays %s", view.Move)
	}
}
