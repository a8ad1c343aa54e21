package model

import (
	"cmp"
	"context"
	"path/filepath"

	"lastpiece/solverctl"
	"lastpiece/solverctl/importer"
)

// An inbox has the files of one folder imported into the open database.
type inbox struct {
	m      *Model
	cancel context.CancelFunc
}

// Folder is empty when the inbox is turned off.
func (b *inbox) Folder() string {
	if b.m.Prefs.Settings.Inbox == None {
		return ""
	}
	return cmp.Or(b.m.Prefs.Settings.Inbox, filepath.Join(filepath.Dir(b.m.Prefs.Options.DefaultDatabase), "inbox"))
}

// restart follows a change of session or of the folder.
func (b *inbox) restart() {
	s, folder := b.m.File.Session, b.Folder()
	if b.cancel != nil {
		b.cancel()
	}
	if folder == "" {
		return
	}
	b.cancel = Ask(s, func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
		return Nothing{}, bench.Importer.WatchInbox(ctx, folder, importer.InboxSettle, importer.Options{}, func(arrival importer.Arrival) {
			s.Post(func() {
				b.m.Notices.Offer(b.m.Log.NoteArrivals(arrival), "Details", func() { b.m.window.ShowImports([]importer.Arrival{arrival}) })
			})
		})
	}, func(_ Nothing, err error) {
		if err != nil {
			b.m.Notices.warn("Cannot watch the inbox. " + Explain(err))
		}
	})
}
