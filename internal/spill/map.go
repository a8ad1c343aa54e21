package spill

import (
	"errors"
	"hash/maphash"
	"iter"
)

// maxEntries fit in a slot.
const maxEntries int64 = 4_000_000_000

var errFull = errors.New("more than the limit of 4 billion positions")

// An Entry is a key with its value.
type Entry[K comparable, V any] struct {
	Value V
	Key   K
}

// A Map is an array of entries in the order of their arrival, which can also be found by key. Keys are compared whole:
// a hash only says where to look.
type Map[K comparable, V any] struct {
	entries Array[Entry[K, V]]
	// index is empty while there are few entries.
	index index
}

// fewEntries are searched faster than an index is made.
const fewEntries = 16

// The seed differs between runs, so that no file can be made to fill one page. No order depends on it.
var seed = maphash.MakeSeed()

func hashOf[K comparable](key *K) uint32 { return uint32(maphash.Comparable(seed, *key)) }

// NewMap makes an empty map.
func NewMap[K comparable, V any](space *Space) *Map[K, V] {
	return &Map[K, V]{entries: Array[Entry[K, V]]{space: space}, index: newIndex(space)}
}

// Len counts the entries.
func (m *Map[K, V]) Len() int { return m.entries.length }

// Find gives the index and the value of the first entry with a key.
func (m *Map[K, V]) Find(key *K) (i int, value V, found bool) {
	var room Entry[K, V]
	if m.index.isEmpty() {
		for i := range m.entries.length {
			if entry := m.entries.View(i, &room); entry.Key == *key {
				return i, entry.Value, true
			}
		}
		return 0, value, false
	}
	for i := range m.index.candidates(hashOf(key)) {
		if entry := m.entries.View(i, &room); entry.Key == *key {
			return i, entry.Value, true
		}
	}
	return 0, value, false
}

// Add appends an entry for a key that has none, and returns its index.
func (m *Map[K, V]) Add(key *K, value V) int {
	if m.index.isEmpty() && m.entries.length >= fewEntries {
		m.makeIndex()
	}
	i := m.AddAgain(key, value)
	if !m.index.isEmpty() {
		m.index.add(hashOf(key), i)
	}
	return i
}

// AddAgain appends one more entry for a key that has one. Find passes it over.
func (m *Map[K, V]) AddAgain(key *K, value V) int {
	if int64(m.entries.length) == maxEntries {
		m.entries.space.failure.CompareAndSwap(nil, &errFull)
	}
	return m.entries.Append(Entry[K, V]{value, *key})
}

func (m *Map[K, V]) makeIndex() {
	m.index.start()
	for i, entry := range m.entries.All() {
		if _, _, repeated := m.Find(&entry.Key); !repeated {
			m.index.add(hashOf(&entry.Key), i)
		}
	}
}

// Get reads an entry.
func (m *Map[K, V]) Get(i int) Entry[K, V] { return m.entries.Get(i) }

// Set changes the value of an entry. The key must be the entry's own, and spares reading it.
func (m *Map[K, V]) Set(i int, key *K, value V) { m.entries.Set(i, Entry[K, V]{value, *key}) }

// All is that of an Array.
func (m *Map[K, V]) All() iter.Seq2[int, Entry[K, V]] { return m.entries.All() }

// Edit has edit change every value in place.
func (m *Map[K, V]) Edit(edit func(*V)) {
	m.entries.Edit(func(entry *Entry[K, V]) { edit(&entry.Value) })
}

// Free empties the map, and gives its memory and its files back.
func (m *Map[K, V]) Free() {
	m.entries.Free()
	m.index.free()
}
