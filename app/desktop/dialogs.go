package desktop

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"lastpiece/solverctl"
)

const dialogWidth = 540

// trackDialog lets Escape close a dialog. The function that it returns is for when the dialog has closed.
func (w *window) trackDialog(hide func()) func() {
	depth := len(w.dismiss)
	w.dismiss = append(w.dismiss, hide)
	return func() { w.dismiss = w.dismiss[:min(depth, len(w.dismiss))] }
}

func (w *window) closeDialog() {
	if len(w.dismiss) > 0 {
		w.dismiss[len(w.dismiss)-1]()
	}
}

// present shows content in a dialog, over a button that closes it and any others.
func (w *window) present(title, dismiss string, content fyne.CanvasObject, buttons ...fyne.CanvasObject) *dialog.CustomDialog {
	box := dialog.NewCustomWithoutButtons(title, container.NewBorder(nil, strut(dialogWidth, 6), nil, nil, content), w.frame)
	box.SetButtons(append([]fyne.CanvasObject{widget.NewButton(dismiss, box.Hide)}, buttons...))
	box.SetOnClosed(w.trackDialog(box.Hide))
	box.Show()
	shrink(box)
	return box
}

// shrink fits a dialog to its content. Wrapped text knows its height only after it has been given its width.
func shrink(box *dialog.CustomDialog) { box.Resize(box.MinSize()) }

func primaryButton(label string, action func()) *widget.Button {
	return &widget.Button{Text: label, OnTapped: action, Importance: widget.HighImportance}
}

func paragraph(text string) *widget.Label {
	return &widget.Label{Text: text, Wrapping: fyne.TextWrapWord}
}

// form is a dialog that stays open, with the complaint, until submit accepts it. Enter in an entry submits it.
func (w *window) form(title, confirm string, content fyne.CanvasObject, submit func() error, entries ...*field) {
	complaint := paragraph("")
	complaint.Importance, complaint.Hidden = widget.DangerImportance, true
	var box *dialog.CustomDialog
	accept := func() {
		// It is hidden first, since submit may open another dialog.
		box.Hide()
		if err := submit(); err != nil {
			complaint.Text, complaint.Hidden = sentence(err.Error()), false
			w.trackDialog(box.Hide)
			box.Show()
			complaint.Refresh()
			box.Refresh()
			shrink(box)
			w.focusFirst(entries)
		}
	}
	for _, entry := range entries {
		entry.OnSubmitted = func(string) { accept() }
	}
	box = w.present(title, "Cancel", container.NewVBox(content, complaint), primaryButton(confirm, accept))
	w.focusFirst(entries)
}

func (w *window) focusFirst(entries []*field) {
	if len(entries) > 0 {
		w.frame.Canvas().Focus(entries[0])
		// A text of several lines is more often added to than replaced.
		if entries[0].TypedShortcut(&fyne.ShortcutSelectAll{}); entries[0].MultiLine {
			entries[0].TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
		}
	}
}

// saveAs asks before it lets write replace a file.
func (w *window) saveAs(path string, write func()) {
	if _, err := os.Stat(path); err != nil {
		write()
		return
	}
	w.form("Replace the file?", "Replace", paragraph(path+" exists already."), func() error {
		write()
		return nil
	})
}

// fail says what happened, and what to try.
func (w *window) fail(what string, err error) {
	w.present("That did not work", "Close", paragraph(sentence(what)+"\n\n"+explain(err)))
}

func explain(err error) string { return strings.TrimSpace(sentence(err.Error()) + " " + remedy(err)) }

func remedy(err error) string {
	switch {
	case errors.Is(err, solverctl.ErrLocked):
		return "Stop the other run, or open another database from the File menu."
	case errors.Is(err, solverctl.ErrNotProven):
		return "Press Solve, or go to a position that is proven."
	case errors.Is(err, solverctl.ErrNoEngine):
		return "Install Fairy-Stockfish, or choose an engine under File, Settings."
	case errors.Is(err, solverctl.ErrTablesMissing):
		return "Let the tables finish building, or choose their folder under File, Settings."
	case errors.Is(err, fs.ErrPermission):
		return "Choose a folder that you may write to."
	case errors.Is(err, fs.ErrNotExist):
		return "Check the name of the file and of its folder."
	default:
		return ""
	}
}

func (w *window) popUp(at fyne.Position, items ...*fyne.MenuItem) {
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), w.frame.Canvas(), at)
}
