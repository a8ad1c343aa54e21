package spill

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/edsrzf/mmap-go"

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

// Flatten gives a head and then the bytes of all elements as one slice, to be read until it is released. If the array
// has outgrown its memory, that is a mapped file, whose pages the system drops when it needs them.
func (a *Array[T]) Flatten(head []byte) (data []byte, release func() error, err error) {
	if a.evicted == 0 {
		data = append(make([]byte, 0, int64(len(head))+a.offset(a.length)), head...)
		for _, chunk := range a.chunks {
			data = append(data, a.bytesOf(chunk)...)
		}
		return data, func() error { return nil }, nil
	}
	file, err := createTemporary(a.space.limits.Folder)
	if err != nil {
		return nil, nil, err
	}
	parts := []io.Reader{bytes.NewReader(head), io.NewSectionReader(a.file, 0, a.offset(a.evicted*chunkLength))}
	for _, chunk := range a.chunks[a.evicted:] {
		parts = append(parts, bytes.NewReader(a.bytesOf(chunk)))
	}
	var mapped mmap.MMap
	if _, err = io.Copy(file, io.MultiReader(parts...)); err == nil {
		mapped, err = mmap.Map(file, mmap.RDONLY, 0)
	}
	if err != nil {
		a.space.fail(errors.Join(err, file.Close()))
		return nil, nil, a.space.Err()
	}
	return mapped, sync.OnceValue(func() error { return errors.Join(mapped.Unmap(), file.Close()) }), nil
}
