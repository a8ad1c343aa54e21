package exchange

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"lastpiece/internal/wholefile"
)

func isGzipName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// WriteWhole has write fill a new file, which takes the place of path only once it is complete and on disk.
// The file is gzipped if its name ends in ".gz".
func WriteWhole(path string, write func(io.Writer) error) error {
	var drafts Drafts
	return drafts.Finish(drafts.Write(path, write))
}

// Drafts are files that belong together: none takes its name until all are complete and on disk.
type Drafts struct{ pending []draft }

// A draft's target is the user's path with links followed.
type draft struct {
	wholefile.Draft
	path string
}

// Write is WriteWhole, but leaves the old file in place until Finish.
func (d *Drafts) Write(path string, write func(io.Writer) error) error {
	return cannotWrite(path, d.add(path, func(file io.Writer) error {
		if !isGzipName(path) {
			return write(file)
		}
		compressed := gzip.NewWriter(file)
		return closeAfter(write(compressed), compressed)
	}))
}

// Finish gives the drafts their names, or after a failure removes them and returns that failure.
func (d *Drafts) Finish(failure error) error {
	for _, draft := range d.pending {
		if failure == nil {
			failure = cannotWrite(draft.path, draft.Commit())
		}
		draft.Discard()
	}
	d.pending = nil
	return failure
}

func (d *Drafts) add(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists, target := err == nil, path
	if exists && !old.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	if exists {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	added := draft{wholefile.NewDraft(target), path}
	d.pending = append(d.pending, added)
	return added.Fill(write)
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, WithoutPath(err))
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

// WithoutPath keeps the cause of a file error, since the message names the user's file already.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
