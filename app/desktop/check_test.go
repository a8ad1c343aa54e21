package desktop

import (
	"path/filepath"
	"testing"

	"lastpiece/app/desktop/dialog"
	"lastpiece/app/desktop/model"
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/solution"
)

func TestABackupOpensAndReplacesNoFile(t *testing.T) {
	u, path := launch(t, t.TempDir()), filepath.Join(t.TempDir(), "monday.db")
	u.solved("1. e4")
	backUp := func() {
		dialog.BackUp(u.dialogs, u.Tasks)
		u.fill(path)
		u.confirm("Save")
	}
	backUp()
	u.untilNotice("Saved " + path)
	backUp()
	u.untilDialogSays("No backup was made")

	reader := launchWith(t, model.Options{Database: path, DefaultDatabase: filepath.Join(t.TempDir(), "solutions.db")})
	reader.untilListed("1.e4", u.Nav.Lookup.View.Result)
}

func TestACheckReportsAWrongWinAndRepairsItWhenAsked(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	dialog.Check(u.dialogs, u.Nav, u.Tasks, u.Runs)
	u.untilDialogSays("The file is whole")
	u.dialogs.Close()

	store, err := db.Open(u.File.Session.Path)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	root := u.Nav.Cursor.Position()
	if err := store.Update(t.Context(), func(tx *db.Tx) error {
		tx.Facts().PutWins(map[board.Key][]proof.Win{root.Key(): {{Move: root.Moves()[0], Plies: 2, DTZ: 1, ShortestDTZ: 1, Trust: proof.Proven}}})
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	dialog.Check(u.dialogs, u.Nav, u.Tasks, u.Runs)
	u.untilDialogSays("Found 1 wrong win")
	u.confirm("Repair")
	u.untilDialogSays("The repair reopened")
	u.until("the false length has gone", func() bool {
		view, known := u.Nav.View()
		return known && (view.State != solution.Proven || view.Plies > 2)
	})
}
