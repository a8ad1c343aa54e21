package spill

import (
	"iter"
	"os"
	"slices"
	"unsafe"
)

// chunkLength is how many elements leave memory at a time.
const chunkLength = 1 << 10

// An Array is a list that grows at its end.
type Array[T any] struct {
	space *Space
	kind  kind
	// The first evicted chunks are nil, and in the file. The last chunk is never full, so it never leaves.
	chunks  [][]T
	evicted int
	length  int
	file    *os.File
}

// NewArray makes an empty array.
func NewArray[T any](space *Space) *Array[T] { return &Array[T]{space: space} }

// Len counts the elements.
func (a *Array[T]) Len() int { return a.length }

// Append adds an element, and returns its index.
func (a *Array[T]) Append(element T) int {
	if a.chunks == nil {
		// Most arrays stay tiny, so the first chunk grows as it fills.
		a.chunks = [][]T{make([]T, 0, 8)}
	}
	last := &a.chunks[len(a.chunks)-1]
	*last = append(*last, element)
	a.length++
	if len(*last) == chunkLength {
		a.chunks = append(a.chunks, make([]T, 0, chunkLength))
		a.noteFullChunk()
	}
	return a.length - 1
}

// Get reads an element.
func (a *Array[T]) Get(i int) T {
	if chunk := a.chunks[i/chunkLength]; chunk != nil {
		return chunk[i%chunkLength]
	}
	var element [1]T
	a.read(i, element[:])
	return element[0]
}

// View is Get without a copy where the element is in memory, and otherwise reads it into room. Do not write through it.
func (a *Array[T]) View(i int, room *T) *T {
	if chunk := a.chunks[i/chunkLength]; chunk != nil {
		return &chunk[i%chunkLength]
	}
	a.read(i, unsafe.Slice(room, 1))
	return room
}

// Set replaces an element.
func (a *Array[T]) Set(i int, element T) {
	if chunk := a.chunks[i/chunkLength]; chunk != nil {
		chunk[i%chunkLength] = element
		return
	}
	a.space.fail(a.write(i, []T{element}))
}

// getRun and setRun are Get and Set for neighbours in one chunk.
func (a *Array[T]) getRun(first int, elements []T) {
	if chunk := a.chunks[first/chunkLength]; chunk != nil {
		copy(elements, chunk[first%chunkLength:])
		return
	}
	a.read(first, elements)
}

func (a *Array[T]) setRun(first int, elements []T) {
	if chunk := a.chunks[first/chunkLength]; chunk != nil {
		copy(chunk[first%chunkLength:], elements)
		return
	}
	a.space.fail(a.write(first, elements))
}

// All yields the elements in order, and reads the disk a chunk at a time. The array may grow meanwhile. A Set of an
// element that has not been yielded yet may go unseen.
func (a *Array[T]) All() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		var room []T
		for i := 0; i < a.length; {
			first := i - i%chunkLength
			chunk := a.chunks[i/chunkLength]
			if chunk == nil {
				room = slices.Grow(room[:0], chunkLength)[:chunkLength]
				a.read(first, room)
				chunk = room
			}
			for ; i < first+len(chunk); i++ {
				if !yield(i, chunk[i-first]) {
					return
				}
			}
		}
	}
}

// Edit has edit change every element in place.
func (a *Array[T]) Edit(edit func(*T)) {
	var room []T
	for c, chunk := range a.chunks {
		if c < a.evicted {
			room = slices.Grow(room[:0], chunkLength)[:chunkLength]
			a.read(c*chunkLength, room)
			chunk = room
		}
		for i := range chunk {
			edit(&chunk[i])
		}
		if c < a.evicted {
			a.space.fail(a.write(c*chunkLength, chunk))
		}
	}
}

// Free empties the array, and gives its memory and its file back.
func (a *Array[T]) Free() {
	if a.space != nil && len(a.chunks) > 1 {
		a.space.held[a.kind] -= a.fullBytes(a.kind)
		a.space.arrays = slices.DeleteFunc(a.space.arrays, func(other evictable) bool { return other == evictable(a) })
	}
	if a.file != nil {
		_ = a.file.Close() // nothing in it is wanted
	}
	*a = Array[T]{space: a.space, kind: a.kind}
}

func (a *Array[T]) noteFullChunk() {
	if a.space == nil {
		return
	}
	if a.length == chunkLength {
		a.space.arrays = append(a.space.arrays, a)
	}
	a.space.hold(a.kind, a.offset(chunkLength))
}

func (a *Array[T]) fullBytes(of kind) int64 {
	if of != a.kind {
		return 0
	}
	return a.offset((len(a.chunks) - 1 - a.evicted) * chunkLength)
}

func (a *Array[T]) evictOldest() (err error) {
	if a.file == nil {
		if a.file, err = createTemporary(a.space.limits.Folder); err != nil {
			return err
		}
	}
	if err := a.write(a.evicted*chunkLength, a.chunks[a.evicted]); err != nil {
		return err
	}
	a.chunks[a.evicted] = nil
	a.evicted++
	a.space.held[a.kind] -= a.offset(chunkLength)
	return nil
}

func (a *Array[T]) offset(i int) int64 {
	var element T
	return int64(i) * int64(unsafe.Sizeof(element))
}

func (a *Array[T]) bytesOf(elements []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(elements))), a.offset(len(elements)))
}

// read fills elements from the file. After a failure they are zero.
func (a *Array[T]) read(first int, elements []T) {
	if _, err := a.file.ReadAt(a.bytesOf(elements), a.offset(first)); err != nil {
		clear(elements)
		a.space.fail(err)
	}
}

func (a *Array[T]) write(first int, elements []T) error {
	_, err := a.file.WriteAt(a.bytesOf(elements), a.offset(first))
	return err
}
