//go:build !windows

package spill

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func createSelfDeleting(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(path); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// shed is only advice, so a failure costs nothing but memory.
func shed(mapped []byte) { _ = unix.Madvise(mapped, unix.MADV_DONTNEED) }
