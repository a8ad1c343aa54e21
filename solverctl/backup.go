package solverctl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"lastpiece/solverctl/exchange"
)

// SaveCopy writes a backup of the file as it is now, whole or not at all, and returns its name. It may be called during
// a run, in any process. It replaces no file. An empty path stands for CopyName. written, which may be nil, hears the
// bytes so far.
func (w *Workbench) SaveCopy(ctx context.Context, path string, written func(bytes uint64)) (string, error) {
	if path == "" {
		path = w.CopyName()
	}
	if exchange.IsPackedName(path) {
		return path, fmt.Errorf("cannot write %s: a backup is a database that opens as it is, so leave out %s", path, filepath.Ext(path))
	}
	return path, w.Facts.DB.CopyTo(ctx, path, written)
}

// CopyName is a free name for a backup: beside the file, and after the time.
func (w *Workbench) CopyName() string { return w.Facts.DB.CopyName("backup") }

// Rehearse runs work on a copy of the file, which it then deletes: a dry run that says exactly what would happen.
func (w *Workbench) Rehearse(ctx context.Context, work func(*Workbench) error) error {
	// The system's temporary folder may be in memory.
	folder, err := os.MkdirTemp(filepath.Dir(w.Facts.DB.Path()), ".lastpiece-*.part")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, filepath.Base(w.Facts.DB.Path()))
	if err := w.Facts.DB.CopyTo(ctx, path, nil); err != nil {
		return err
	}
	rehearsal, err := OpenWorkbench(path, w.Runners.Options)
	if err != nil {
		return err
	}
	rehearsal.Importer.Original = w.Facts.DB.Path()
	return errors.Join(work(rehearsal), rehearsal.Close())
}
