package facts_test

import (
	"os"
	"path/filepath"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
)

func TestEarlierWinsMayStopAtAnyFivePieceCapture(t *testing.T) {
	options := workbenchtest.WithTables(t, "KvR")
	// Its name alone made an earlier release probe five pieces.
	workbenchtest.Must(t, os.WriteFile(filepath.Join(options.Tablebase, "QQQQvQ.dtw"), nil, 0o600))
	b, position := workbenchtest.NewBenchWith(t, options), workbenchtest.Ending(t, "r7/8/8/8/8/8/8/RNBK4 w").Line.End()
	probe := func() (ending enginepool.Ending) {
		b.Change(func(l *facts.Ledger) { ending = l.Probe(&position) })
		return ending
	}
	if got := probe(); got.Result != enginepool.EndingUnknown {
		t.Errorf("in a new file it is a %s", got.Result)
	}
	b.Change(func(l *facts.Ledger) { l.Tx.Facts().PutEnding(board.Antichess, db.StoredEnding, db.AnyMaterial) })
	if got := probe(); got.Result != enginepool.EndingLoss {
		t.Errorf("in an upgraded file it is %s", got.Result)
	}
}

func TestAFileIsImportedBesideAFivePieceTable(t *testing.T) {
	options := workbenchtest.WithTables(t, "KvR")
	workbenchtest.Must(t, os.WriteFile(filepath.Join(options.Tablebase, "QQQQvQ.dtw"), nil, 0o600))
	certificate := workbenchtest.CertificateText(t, workbenchtest.PawnWalk(t, "7k/p7/8/8/8/8/P7/7k w - - 0 1"))
	if imported := workbenchtest.NewBenchWith(t, options).Take(workbenchtest.SavedAs(t, "proof.txt", certificate), importer.Options{}); imported.New == 0 {
		t.Errorf("got %v", imported)
	}
}
