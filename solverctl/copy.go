package solverctl

import "context"

// SaveCopy writes a backup of the file as it is now, whole or not at all, and returns its name. It may be called during
// a run, in any process. It replaces no file. With an empty path the copy goes beside the file, named after the time.
func (w *Workbench) SaveCopy(ctx context.Context, path string) (string, error) {
	if path == "" {
		path = w.store.CopyName("backup")
	}
	return path, w.store.CopyTo(ctx, path)
}
