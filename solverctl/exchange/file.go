package exchange

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/natefinch/atomic"
)

func isGzipName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// WriteWhole has write fill a new file, which takes the place of path only once it is complete and on disk.
// The file is gzipped if its name ends in ".gz".
func WriteWhole(path string, write func(io.Writer) error) error {
	err := replace(path, func(file io.Writer) error {
		if !isGzipName(path) {
			return write(file)
		}
		compressed := gzip.NewWriter(file)
		return closeAfter(write(compressed), compressed)
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	if exists {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	// Unlike os.CreateTemp, this leaves the permissions to the user's umask.
	draft := filepath.Join(filepath.Dir(path), ".lastpiece-"+rand.Text()+".part")
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if exists {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err = closeAfter(err, file); err == nil {
		err = atomic.ReplaceFile(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// writeInPlace serves a pipe or a device, which a rename would destroy.
func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return closeAfter(write(file), file)
}

// closeAfter closes, and returns the earlier of the two errors.
func closeAfter(err error, file io.Closer) error {
	if closeErr := file.Close(); err == nil {
		return closeErr
	}
	return err
}

// withoutPath keeps the cause of a file error, since the message names the user's file already.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
