package desktop

import (
	"net/url"
	"os/exec"
	"path/filepath"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"

	"lastpiece/app/desktop/dialog"
	"lastpiece/app/desktop/panel"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/replies"
)

func (w *window) dialogOpeners() *panel.Dialogs {
	h := w.dialogs
	onProven := func(verb string, takesReplies bool, do func()) func() {
		return func() { dialog.OnProven(h, w.Nav, w.Solutions, w.Runs, verb, takesReplies, do) }
	}
	return &panel.Dialogs{
		Verify: onProven("Verify", true, func() { dialog.Verify(h, w.Nav, w.Solutions, w.Log) }),
		Export: onProven("Export", true, func() { dialog.Export(h, w.Nav, w.Solutions) }),
		Practise: func() {
			if w.Practice.Active() {
				w.Practice.Toggle()
			} else {
				onProven("Practice", false, w.Practice.Toggle)()
			}
		},
		SaveReplies: func() { dialog.SaveReplies(h, w.Replies) },
		Target:      func(reply replies.Reply) { dialog.Target(h, w.Replies, reply) },
		Rename:      func() { dialog.Rename(h, w.Solutions) },
		NewSolution: func() { dialog.NewSolution(h, w.Nav, w.Solutions) },
		Skip:        func() { dialog.Skip(h, w.Nav, w.Decisions) },
		Note:        func() { dialog.Note(h, w.Nav, w.Decisions) },
		OpenGames:   func() { h.PickFile(w.Prefs.UsualFolder(), w.Games.Open) },
		Games:       func() { dialog.Games(h, w.Games) },
		ExportGame:  func() { dialog.ExportGame(h, w.Games) },
		Shrink:      func() { dialog.FewestPositions(h, w.Solutions, w.Runs) },
	}
}

func (w *window) importer() dialog.Importer {
	return dialog.Importer{Host: w.dialogs, Nav: w.Nav, Tasks: w.Tasks, Log: w.Log, Decisions: w.Decisions, Games: w.Games}
}

func (w *window) importPaths(paths ...string) { w.importer().Preview(importer.Options{}, paths...) }

func (w *window) dropped(_ fyne.Position, files []fyne.URI) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.FromSlash(file.Path())
	}
	w.importPaths(paths...)
}

func (w *window) audit(path string) { dialog.Audit(w.importer(), path) }

func (w *window) nextReview() {
	if w.review.Next() {
		w.ShowReview()
	} else {
		w.Notices.Say("Nothing waits for review.")
	}
}

// showInbox opens its folder in the desktop's file manager.
func (w *window) showInbox() {
	if w.Inbox.Folder() == "" {
		w.Notices.Say("The inbox is turned off. Choose a folder under File, Settings.")
		return
	}
	if runtime.GOOS == "windows" {
		// Fyne would pass an escaped URL, which Windows does not read as UTF-8. Explorer exits with 1 when all is well.
		go func(folder string) { _ = exec.Command("explorer", folder).Run() }(filepath.Clean(w.Inbox.Folder()))
	} else if err := w.app.OpenURL(&url.URL{Scheme: "file", Path: storage.NewFileURI(w.Inbox.Folder()).Path()}); err != nil {
		w.Notices.Fail("Cannot start a file manager for "+w.Inbox.Folder(), err)
	}
}
