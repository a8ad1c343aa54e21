// Package dialog has the window's dialogs. Each is a function of a Host and of the parts of the model that it needs.
package dialog

import (
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynedialog "fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/display"
)

const dialogWidth = 540

// A Host shows dialogs, and has what all of them need.
type Host struct {
	Frame   fyne.Window
	File    *model.File
	Prefs   *model.Preferences
	Notices *model.Notices
	// dismiss closes the dialogs that are open, the latest last.
	dismiss []func()
}

// IsOpen reports whether a dialog is.
func (h *Host) IsOpen() bool { return len(h.dismiss) > 0 }

// Message shows a text.
func (h *Host) Message(title, text string) { h.Present(title, "Close", widgets.Paragraph(text)) }

// trackDialog lets Escape close a dialog. The function that it returns is for when the dialog has closed.
func (h *Host) trackDialog(hide func()) func() {
	depth := len(h.dismiss)
	h.dismiss = append(h.dismiss, hide)
	return func() { h.dismiss = h.dismiss[:min(depth, len(h.dismiss))] }
}

func (h *Host) Close() {
	if len(h.dismiss) > 0 {
		h.dismiss[len(h.dismiss)-1]()
	}
}

// Present shows content in a dialog, over a button that closes it and any others.
func (h *Host) Present(title, dismiss string, content fyne.CanvasObject, buttons ...fyne.CanvasObject) *fynedialog.CustomDialog {
	box := fynedialog.NewCustomWithoutButtons(title, container.NewBorder(nil, widgets.Strut(dialogWidth, 6), nil, nil, content), h.Frame)
	box.SetButtons(append([]fyne.CanvasObject{widget.NewButton(dismiss, box.Hide)}, buttons...))
	box.SetOnClosed(h.trackDialog(box.Hide))
	box.Show()
	shrink(box)
	return box
}

// shrink fits a dialog to its content. Wrapped text knows its height only after it has been given its width.
func shrink(box *fynedialog.CustomDialog) { box.Resize(box.MinSize()) }

// form is a dialog that stays open, with the complaint, until submit accepts it. Enter in an entry submits it.
func (h *Host) form(title, confirm string, content fyne.CanvasObject, submit func() error, entries ...*widgets.Field) {
	complaint := widgets.Paragraph("")
	complaint.Importance, complaint.Hidden = widget.DangerImportance, true
	var box *fynedialog.CustomDialog
	accept := func() {
		// It is hidden first, since submit may open another dialog.
		box.Hide()
		if err := submit(); err != nil {
			complaint.Text, complaint.Hidden = display.Sentence(err.Error()), false
			h.trackDialog(box.Hide)
			box.Show()
			complaint.Refresh()
			box.Refresh()
			shrink(box)
			h.focusFirst(entries)
		}
	}
	for _, entry := range entries {
		entry.OnSubmitted = func(string) { accept() }
	}
	box = h.Present(title, "Cancel", container.NewVBox(content, complaint), widgets.PrimaryButton(confirm, accept))
	h.focusFirst(entries)
}

func (h *Host) focusFirst(entries []*widgets.Field) {
	if len(entries) > 0 {
		h.Frame.Canvas().Focus(entries[0])
		// A text of several lines is more often added to than replaced.
		entries[0].TypedShortcut(&fyne.ShortcutSelectAll{})
		if entries[0].MultiLine {
			entries[0].TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
		}
	}
}

// saveAs asks before it lets write replace a file.
func (h *Host) saveAs(path string, write func()) {
	if _, err := os.Stat(path); err != nil {
		write()
		return
	}
	h.form("Replace the file?", "Replace", widgets.Paragraph(path+" exists already."), func() error {
		write()
		return nil
	})
}

func (h *Host) CopyText(what, text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	h.Notices.Say("Copied " + what + ".")
}
