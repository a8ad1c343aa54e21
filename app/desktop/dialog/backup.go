package dialog

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/solverctl"
)

func BackUp(h *Host, tasks *model.Tasks) {
	if !h.File.Ready() {
		return
	}
	field := h.newPathField(h.File.Session.Bench.CopyName())
	about := widgets.Paragraph("The copy is a database like any other, and a run goes on meanwhile. Only a copy on another disk guards against a failing one.")
	h.form("Back up", "Save", container.NewVBox(about, widget.NewForm(widget.NewFormItem("File", field.content))), func() error {
		backUp(h, tasks, field.value())
		return nil
	}, field.entry)
}

func backUp(h *Host, tasks *model.Tasks, path string) {
	model.StartTask(tasks, "Writing "+filepath.Base(path), func(ctx context.Context, bench *solverctl.Workbench, progress func(string)) (string, error) {
		return bench.SaveCopy(ctx, path, func(bytes uint64) { progress(humanize.IBytes(bytes)) })
	}, func(path string, err error) {
		if err != nil {
			h.Notices.Fail("No backup was made", err)
			return
		}
		h.Notices.Say("Saved " + path)
	})
}
