package exchange

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lastpiece/db"
	"lastpiece/internal/wholefile"
)

// IsPackedName reports whether a file's name says that it is compressed.
func IsPackedName(path string) bool {
	return slices.Contains([]string{".gz", ".bz2", ".xz", ".zst", ".zip", ".7z", ".tgz"}, strings.ToLower(filepath.Ext(path)))
}

// WriteOutput is WriteWhole for a path that CheckOutput admits.
func WriteOutput(path string, write func(io.Writer) error) error {
	if err := CheckOutput(path); err != nil {
		return err
	}
	return WriteWhole(path, write)
}

// CheckOutput refuses a path that is in no folder, is a folder, or is any Lastpiece database. Every export to a file
// asks it; a caller may ask too, before long work.
func CheckOutput(path string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	if existing, err := os.Stat(path); err == nil && existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	if IsPackedName(path) && !strings.EqualFold(filepath.Ext(path), ".gz") {
		return fmt.Errorf("cannot write %s: the only compression that is written is gzip, for a name that ends in .gz", path)
	}
	if db.IsDatabase(path) || db.IsLog(path) {
		return fmt.Errorf("cannot write %s: that would overwrite a Lastpiece database", path)
	}
	return nil
}

// SaveFile writes any other output as an export is written: whole or not at all, and never over a database.
func SaveFile(path string, content []byte) error { return WriteOutput(path, wholefile.Bytes(content)) }
