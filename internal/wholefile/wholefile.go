// Package wholefile writes files whole or not at all: under a hidden name first, which is changed once all is on disk.
package wholefile

import (
	"cmp"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Pattern matches the hidden names, for whoever sweeps up after a killed process.
const Pattern = ".lastpiece-*.part"

// HiddenName is a free name beside a path.
func HiddenName(path string) string {
	return filepath.Join(filepath.Dir(path), ".lastpiece-"+rand.Text()+".part")
}

// Write replaces a file, or leaves it as it was.
func Write(path string, write func(io.Writer) error) error {
	draft := NewDraft(path)
	defer draft.Discard()
	if err := draft.Fill(write); err != nil {
		return err
	}
	return draft.Commit()
}

// A Draft is the next content of the file at Target.
type Draft struct{ Hidden, Target string }

// NewDraft creates nothing yet.
func NewDraft(target string) Draft { return Draft{HiddenName(target), target} }

// Fill creates the draft, with the permissions of the file that it replaces or else the user's usual ones.
func (d Draft) Fill(write func(io.Writer) error) error {
	file, err := os.OpenFile(d.Hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := os.Stat(d.Target); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

// Commit gives the draft its name.
func (d Draft) Commit() error {
	if err := atomic.ReplaceFile(d.Hidden, d.Target); err != nil {
		return err
	}
	// This makes the new name outlast a power cut. Windows and some file systems cannot flush a folder.
	if folder, err := os.Open(filepath.Dir(d.Target)); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
	return nil
}

// Discard removes a draft that has not been committed.
func (d Draft) Discard() { _ = os.Remove(d.Hidden) }

// Bytes is a write function for fixed content.
func Bytes(content []byte) func(io.Writer) error {
	return func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	}
}
