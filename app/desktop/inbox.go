package desktop

import (
	"cmp"
	"context"
	"net/url"
	"os/exec"
	"path/filepath"
	"runtime"

	"fyne.io/fyne/v2/storage"

	"lastpiece/solverctl"
)

// An inbox has the files of one folder imported into the open database.
type inbox struct {
	w      *window
	cancel context.CancelFunc
}

// folder is empty when the inbox is turned off.
func (b *inbox) folder() string {
	if b.w.settings.Inbox == none {
		return ""
	}
	return cmp.Or(b.w.settings.Inbox, filepath.Join(filepath.Dir(b.w.options.defaultDatabase), "inbox"))
}

// restart follows a change of session or of the folder.
func (b *inbox) restart() {
	w, s, folder := b.w, b.w.session, b.folder()
	if b.cancel != nil {
		b.cancel()
	}
	if folder == "" {
		return
	}
	b.cancel = ask(s, func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
		return nothing{}, bench.WatchInbox(ctx, folder, solverctl.ImportOptions{}, func(arrival solverctl.Arrival) {
			s.tell(func() { w.offerReport(w.noteArrivals(arrival), importReport([]solverctl.Arrival{arrival})) })
		})
	}, func(_ nothing, err error) {
		if err != nil {
			w.status.warn("Cannot watch the inbox. " + explain(err))
		}
	})
}

// show opens the folder in the desktop's file manager.
func (b *inbox) show() {
	if b.folder() == "" {
		b.w.status.say("The inbox is turned off. Choose a folder under File, Settings.")
		return
	}
	if runtime.GOOS == "windows" {
		// Fyne would pass an escaped URL, which Windows does not read as UTF-8. Explorer exits with 1 when all is well.
		go func(folder string) { _ = exec.Command("explorer", folder).Run() }(filepath.Clean(b.folder()))
	} else if err := b.w.app.OpenURL(&url.URL{Scheme: "file", Path: storage.NewFileURI(b.folder()).Path()}); err != nil {
		b.w.fail("Cannot start a file manager for "+b.folder(), err)
	}
}
