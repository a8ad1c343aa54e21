package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"lastpiece/app/userdata"
)

// checkOutput refuses, before any long work, a file that cannot be written or that is the database.
func (c *call) checkOutput(path string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // a new file
	}
	if existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	if databasePath, err := userdata.Database(c.database); err == nil {
		if database, err := os.Stat(databasePath); err == nil && os.SameFile(existing, database) {
			return wrongCall("-o %s would overwrite the database", path)
		}
	}
	return nil
}
