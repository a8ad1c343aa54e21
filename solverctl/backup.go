package solverctl

import (
	"context"
	"fmt"
	"path/filepath"
)

// SaveCopy writes a backup of the file as it is now, whole or not at all, and returns its name. It may be called during
// a run, in any process. It replaces no file. An empty path stands for CopyName.
func (w *Workbench) SaveCopy(ctx context.Context, path string) (string, error) {
	if path == "" {
		path = w.CopyName()
	}
	if IsPackedName(path) {
		return path, fmt.Errorf("cannot write %s: a backup is a database that opens as it is, so leave out %s", path, filepath.Ext(path))
	}
	return path, w.store.CopyTo(ctx, path)
}

// CopyName is a free name for a backup: beside the file, and after the time.
func (w *Workbench) CopyName() string { return w.store.CopyName("backup") }
