package model

import (
	"context"
	"errors"

	"lastpiece/app/display"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl"
	"lastpiece/solverctl/tables"
)

// A TableBuilder builds the missing endgame tables in the background.
type TableBuilder struct {
	m        *Model
	Paused   bool
	Progress tables.Progress
	// Cancel is nil while nothing is being built.
	Cancel  func()
	Changed Signal
}

// restart follows a change of session, which has ended the building.
func (b *TableBuilder) restart() {
	b.Cancel, b.Progress = nil, tables.Progress{}
	b.update()
}

// TogglePause stops the building, or lets it go on.
func (b *TableBuilder) TogglePause() {
	b.Paused = !b.Paused
	b.update()
}

// Unfinished reports whether there are tables left to build.
func (b *TableBuilder) Unfinished() bool {
	return b.m.Prefs.Settings.BuildTables && b.Progress.Done < b.Progress.Total
}

// update starts or ends the building, to match the setting and the pause button.
func (b *TableBuilder) update() {
	defer b.Changed.Fire()
	s, wanted := b.m.File.Session, b.m.Prefs.Settings.BuildTables && !b.Paused
	if b.Cancel != nil && !wanted {
		b.Cancel()
	}
	if b.Cancel != nil || !wanted {
		return
	}
	b.Cancel = Ask(s, func(ctx context.Context, bench *solverctl.Workbench) (tables.Progress, error) {
		err := bench.Tables.BuildStandard(ctx, func(progress tables.Progress) { s.Post(func() { b.takeProgress(progress) }) })
		return bench.Tables.Progress(), err
	}, func(progress tables.Progress, err error) {
		b.Cancel = nil
		b.takeProgress(progress)
		switch {
		case errors.Is(err, context.Canceled):
			b.update()
		case err != nil:
			b.Paused = true
			b.m.Notices.warn("Cannot build the endgame tables. " + Explain(err))
			b.Changed.Fire()
		}
	})
}

func (b *TableBuilder) takeProgress(progress tables.Progress) {
	if progress.Done == b.Progress.Done && progress.Total == b.Progress.Total {
		return
	}
	b.Progress = progress
	b.Changed.Fire()
	// A capture leads from one more piece into a table.
	if position := b.m.Nav.Cursor.Position(); position.Occupied().Count() <= tablebase.StandardPieces+1 || b.m.Nav.Lookup.View.TablesMissing {
		b.m.Nav.look()
	}
}

// damaged has a table built again that has turned out to be damaged.
func (b *TableBuilder) damaged(err error) {
	b.m.Notices.warn(display.Sentence(err.Error()))
	b.m.Log.Note(b.m.Nav.Cursor.Target(), err.Error())
	b.update()
}
