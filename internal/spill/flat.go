package spill

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/edsrzf/mmap-go"
)

// A Flat is an array's bytes in one slice, to be read until it is closed. If the array had outgrown its memory, that
// is a mapped file.
type Flat struct {
	Bytes []byte
	// file is nil if the bytes are on the heap.
	file    *os.File
	closing sync.Once
}

// Flatten gives a head and then the bytes of all elements.
func (a *Array[T]) Flatten(head []byte) (*Flat, error) {
	if a.evicted == 0 {
		data := append(make([]byte, 0, int64(len(head))+a.offset(a.length)), head...)
		for _, chunk := range a.chunks {
			data = append(data, a.bytesOf(chunk)...)
		}
		return &Flat{Bytes: data}, nil
	}
	file, err := createTemporary(a.space.limits.Folder)
	if err != nil {
		return nil, err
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
		return nil, a.space.Err()
	}
	return &Flat{Bytes: mapped, file: file}, nil
}

// Shed hands the mapped pages that have been read back to the system's cache, so that a pass over all of them does not
// end up holding the whole file. They can still be read.
func (f *Flat) Shed() {
	if f.file != nil {
		shed(f.Bytes)
	}
}

// WriteTo writes all the bytes, without holding them all in memory.
func (f *Flat) WriteTo(w io.Writer) (int64, error) {
	if f.file == nil {
		return io.Copy(w, bytes.NewReader(f.Bytes))
	}
	return io.Copy(w, io.NewSectionReader(f.file, 0, int64(len(f.Bytes))))
}

// Close may be called more than once.
func (f *Flat) Close() (err error) {
	if f.file != nil {
		f.closing.Do(func() { err = errors.Join((*mmap.MMap)(&f.Bytes).Unmap(), f.file.Close()) })
	}
	return err
}
