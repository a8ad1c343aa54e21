package spill

import (
	"iter"
	"maps"
	"slices"
)

// runLength divides chunkLength, so a run never spans two chunks.
const runLength = 128

// A Ranked sorts elements by a rank that has few values. It writes the disk in order, and reads it a run at a time.
type Ranked[T any] struct {
	runs  Array[T]
	ranks map[int]*rank[T]
}

type rank[T any] struct {
	// starts are the places of its full runs, and filling is the next.
	starts  []int
	filling []T
}

// NewRanked makes an empty one.
func NewRanked[T any](space *Space) *Ranked[T] {
	return &Ranked[T]{runs: Array[T]{space: space}, ranks: map[int]*rank[T]{}}
}

// Add puts an element after those of its rank.
func (r *Ranked[T]) Add(number int, element T) {
	of := r.ranks[number]
	if of == nil {
		of = new(rank[T])
		r.ranks[number] = of
	}
	if of.filling = append(of.filling, element); len(of.filling) < runLength {
		return
	}
	of.starts = append(of.starts, r.runs.Len())
	for _, element := range of.filling {
		r.runs.Append(element)
	}
	of.filling = of.filling[:0]
}

// All yields the elements, the lowest rank first.
func (r *Ranked[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		yieldEach := func(run []T) bool { return !slices.ContainsFunc(run, func(element T) bool { return !yield(element) }) }
		room := make([]T, runLength)
		for _, number := range slices.Sorted(maps.Keys(r.ranks)) {
			for _, start := range r.ranks[number].starts {
				if r.runs.getRun(start, room); !yieldEach(room) {
					return
				}
			}
			if !yieldEach(r.ranks[number].filling) {
				return
			}
		}
	}
}
