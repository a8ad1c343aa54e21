package desktop

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/solution"
)

// exportAs saves the solution through the dialog.
func (u *user) exportAs(kind format.Format, path string) string {
	u.t.Helper()
	u.show.Export()
	u.pick(map[format.Format]string{format.Watkins: "Watkins proof", format.Book: "Book", format.Certificate: "Certificate"}[kind])
	u.fill(path)
	u.confirm("Save")
	u.untilNotice("Saved " + path)
	return path
}

func (u *user) drop(paths ...string) {
	var files []fyne.URI
	for _, path := range paths {
		files = append(files, storage.NewFileURI(path))
	}
	u.dropped(fyne.Position{}, files)
}

func (u *user) untilListed(name string, want solution.Result) {
	u.t.Helper()
	u.until(name+" is proven", func() bool {
		return slices.ContainsFunc(u.Solutions.All, func(s solution.Summary) bool {
			return strings.HasPrefix(s.Name, name) && s.Result.State == solution.Proven && s.Result.Plies <= want.Plies
		})
	})
}

// One solve serves all the ways in which a file comes to the window.
func TestFilesFromAFriend(t *testing.T) {
	folder := t.TempDir()
	friend := launch(t, t.TempDir())
	friend.solved("1. e4")
	theirs := friend.Nav.Lookup.View
	proof := friend.exportAs(format.Watkins, filepath.Join(folder, "e4.proof"))
	book := friend.exportAs(format.Book, filepath.Join(folder, "gift.bin"))
	certificate := friend.exportAs(format.Certificate, filepath.Join(folder, "e4.txt.gz"))
	friend.show.Export()
	friend.pick("Book")
	inDialog[*widget.Check](friend)[0].SetChecked(true)
	friend.confirm("Save")
	friend.untilNotice("e4_short.bin")
	letter := filepath.Join(folder, "letter.txt")
	if err := os.WriteFile(letter, []byte("Dear solver"), 0o600); err != nil {
		t.Fatal(err)
	}

	t.Run("a drop goes on past a refused file", func(t *testing.T) {
		u := launch(t, t.TempDir())
		u.drop(letter, proof)
		u.acceptImport()
		u.untilDialogSays("2 files")
		rows := inDialog[*sheet.Sheet](u)[0]
		if text := sheetText(rows); !strings.Contains(text, "letter.txt was not imported") || !strings.Contains(text, "new positions") {
			t.Errorf("the summary is:\n%s", text)
		}
		u.untilListed("1.e4", theirs.Result)
		rows.OnTap(2)
		u.settle()
		if u.InDialog() || u.Nav.Lookup.View.State != solution.Proven {
			t.Errorf("a click on the solution led to %q, which is %s", u.Nav.Cursor.Played(), u.Nav.Lookup.View.State)
		}
		u.status.Action.OnTapped()
		u.untilDialogSays("2 files")
	})
	t.Run("a book is asked where it starts", func(t *testing.T) {
		u := launch(t, t.TempDir())
		u.drop(book)
		u.untilDialogSays("Give the moves")
		u.fill("1. e4")
		u.confirm("Import")
		u.acceptImport()
		u.untilListed("1.e4", theirs.Result)
	})
	t.Run("a trimmed book under the suggested name is not", func(t *testing.T) {
		u := launch(t, t.TempDir())
		u.drop(filepath.Join(folder, "e4_short.bin"))
		u.until("a dialog opens", func() bool { return u.InDialog() })
		if !strings.Contains(u.dialogText(), "e4_short.bin: ") {
			t.Errorf("the dialog says: %s", u.dialogText())
		}
	})
	t.Run("the inbox", func(t *testing.T) {
		u := launch(t, t.TempDir(), func(s *model.Settings) { s.Inbox = t.TempDir() })
		text, err := os.ReadFile(certificate)
		if err == nil {
			err = os.WriteFile(filepath.Join(u.Inbox.Folder(), "e4.txt.gz"), text, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		u.untilNotice("e4.txt.gz: ")
		u.status.Action.OnTapped()
		u.untilDialogSays("new positions")
	})
	t.Run("a proof is browsed, audited and followed", func(t *testing.T) {
		u := launch(t, t.TempDir())
		u.Guide.Use(proof, true)
		u.untilNotice("records")
		u.press(fyne.KeyLeft)
		u.until("the proof's move heads the table", func() bool {
			rows := u.moves.Sheet.Rows()
			return u.Nav.Cursor.Ply == 1 && len(rows) > 1 && u.moves.Rows[0].Move == theirs.Move && rows[0].Cells[model.ProofColumn].Bold
		})
		u.press(fyne.KeySpace, fyne.KeySpace, fyne.KeySpace)
		u.until("the keys have followed the proof", func() bool { return u.Nav.Cursor.Ply == 4 && u.Guide.Move() != 0 })

		u.audit(proof)
		u.untilDialogSays("Every line wins")
		u.press(fyne.KeyEscape)

		u = u.restart()
		u.until("the proof is open again", func() bool { return u.Guide.Move() != 0 })
		u.Guide.Use(letter, true)
		u.press(fyne.KeyF6)
		u.untilDialogSays("letter.txt")
	})
}
