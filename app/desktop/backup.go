package desktop

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/solverctl"
)

func (w *window) showBackup() {
	if w.session.bench == nil {
		w.status.say("Open a database first.")
		return
	}
	field := w.newPathField(w.session.bench.CopyName())
	about := paragraph("The copy is a database like any other, and a run goes on meanwhile. Only a copy on another disk guards against a failing one.")
	w.form("Back up", "Save", container.NewVBox(about, widget.NewForm(widget.NewFormItem("File", field.content))), func() error {
		w.backUp(field.value())
		return nil
	}, field.entry)
}

func (w *window) backUp(path string) {
	startChore(w, "Writing "+filepath.Base(path), func(ctx context.Context, bench *solverctl.Workbench, _ func(string)) (string, error) {
		return bench.SaveCopy(ctx, path)
	}, func(path string, err error) {
		if err != nil {
			w.fail("No backup was made", err)
			return
		}
		w.status.say("Saved " + path)
	})
}
