package db

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// ErrInUse is returned for a file that only SQLite may open. On Unix a process loses all its locks on a file when it
// closes any descriptor of it, and another process would then take the log for a dead one's, and reset it.
var ErrInUse = errors.New("this file is part of the open database")

// openStores has each *Store that is open in this process as a key.
var openStores sync.Map

var logSuffixes = []string{"-wal", "-shm"}

// OpenFile is os.Open for a path that a user gave. It refuses the files of an open database, under any name.
func OpenFile(path string) (*os.File, error) {
	if InUse(path) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrInUse}
	}
	return os.Open(path)
}

// InUse reports whether a path leads to a database that this process has open, to its log or to the log's index.
func InUse(path string) bool { return isOpenFile(path, "") || isOpenFile(path, logSuffixes...) }

// HoldsOpenFile reports whether a folder has an entry that is InUse.
func HoldsOpenFile(folder string) bool {
	entries, _ := os.ReadDir(folder) // What cannot be listed cannot be opened from its listing either.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return InUse(filepath.Join(folder, entry.Name())) })
}

// isOpenFile reports whether a path leads to the same file as an open database's name with one of the suffixes.
func isOpenFile(path string, suffixes ...string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	for store := range openStores.Range {
		for _, suffix := range suffixes {
			if own, err := os.Stat(store.(*Store).path + suffix); err == nil && os.SameFile(info, own) {
				return true
			}
		}
	}
	return false
}
