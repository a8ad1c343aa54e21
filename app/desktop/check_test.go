package desktop

import (
	"path/filepath"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl"
)

func TestABackupOpensAndReplacesNoFile(t *testing.T) {
	u, path := launch(t, t.TempDir()), filepath.Join(t.TempDir(), "monday.db")
	u.solved("1. e4")
	backUp := func() {
		u.showBackup()
		u.fill(path)
		u.confirm("Save")
	}
	backUp()
	u.untilNotice("Saved " + path)
	backUp()
	u.untilDialogSays("No backup was made")

	reader := launchWith(t, Options{Database: path, defaultDatabase: filepath.Join(t.TempDir(), "solutions.db")})
	reader.untilListed("1.e4", u.sight.view.Result)
}

func TestACheckReportsAWrongWinAndRepairsItWhenAsked(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.checkFile()
	u.untilDialogSays("The file is whole")
	u.closeDialog()

	store, err := db.Open(u.session.path)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	root := u.cursor.position()
	if err := store.Update(t.Context(), func(tx *db.Tx) error {
		tx.PutWins(map[board.Key][]db.Win{root.Key(): {{Move: root.Moves()[0], Plies: 2, Quiet: 1, Haste: 1, Trust: db.Proven}}})
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	u.checkFile()
	u.untilDialogSays("Found 1 wrong win")
	u.confirm("Repair")
	u.untilDialogSays("The repair reopened")
	u.until("the false length has gone", func() bool {
		view, known := u.view()
		return known && (view.State != solverctl.Proven || view.Plies > 2)
	})
}
