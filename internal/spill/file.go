package spill

import (
	"os"
	"path/filepath"

	"lastpiece/internal/wholefile"
)

// createTemporary makes a file that goes when it is closed, or when the process ends in any way.
func createTemporary(folder string) (*os.File, error) {
	if folder != "" {
		if file, err := createIn(folder); err == nil {
			return file, nil
		}
	}
	return createIn(os.TempDir())
}

func createIn(folder string) (*os.File, error) {
	return createSelfDeleting(wholefile.HiddenName(filepath.Join(folder, "spill")))
}
