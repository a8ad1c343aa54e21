package lsm

import (
	"bytes"
	"cmp"
)

// A Tree is the records as one transaction sees them. It is for one goroutine.
type Tree struct {
	blobs Blobs
	cache *Cache
	*manifest
	pending memtable
	// salvaged stands in for the blobs that Salvage has found damaged.
	salvaged map[ref][]byte
}

// Open reads the manifest in a transaction that has not changed the tree.
func Open(blobs Blobs, cache *Cache) (*Tree, error) {
	t := &Tree{blobs: blobs, cache: cache, manifest: &manifest{}}
	stored, err := blobs.Read(manifestRef.id, 1)
	if err != nil {
		return nil, err
	}
	if stored[0] == nil {
		unused, err := blobs.Unused()
		if err != nil || unused != manifestRef.id {
			return nil, cmp.Or(err, ErrDamaged)
		}
		t.Committed()
		return t, nil
	}
	if latest := Latest(blobs, cache); latest != nil && bytes.Equal(latest.stored, stored[0]) {
		return latest, nil
	}
	content, err := manifestRef.unseal(stored[0])
	if err != nil {
		return nil, err
	}
	if t.manifest, err = decodeManifest(content); err != nil {
		return nil, err
	}
	t.stored = stored[0]
	t.Committed()
	return t, nil
}

// Committed tells the cache that the transaction's changes have been stored.
func (t *Tree) Committed() {
	t.cache.mutex.Lock()
	defer t.cache.mutex.Unlock()
	if t.cache.latest == nil || t.cache.latest.version < t.version {
		t.cache.latest = t.manifest
	}
}

// Latest is the newest tree that any transaction has seen, for look-ups without one. It is nil if there is none.
// A look-up fails with ErrDamaged if a merge has removed a blob meanwhile.
func Latest(blobs Blobs, cache *Cache) *Tree {
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if cache.latest == nil {
		return nil
	}
	return &Tree{blobs: blobs, cache: cache, manifest: cache.latest}
}

// Records counts a key once for each run that has it.
func (t *Tree) Records() int64 {
	records := int64(len(t.pending.records))
	for _, r := range t.runs {
		records += r.records
	}
	return records
}

// Put lays a record over what is known of its key. It keeps the record's slices.
func (t *Tree) Put(r Record) { t.pending.put(r) }

// Grow makes room for so many more records to be put.
func (t *Tree) Grow(count int) { t.pending.grow(count) }

// Value is empty for a key that has none.
func (t *Tree) Value(key Key) (value []byte, err error) {
	err = t.find(&key, func(r Record) bool {
		value = r.Value
		return value == nil
	})
	return value, err
}

// Set is all that has been added to a key.
func (t *Tree) Set(key Key) (set Set, err error) {
	err = t.find(&key, func(r Record) bool {
		set = union(set, r.Set)
		return true
	})
	return set, err
}

// find shows a key's records, the newest first, for as long as more are wanted.
func (t *Tree) find(key *Key, wantsMore func(Record) bool) error {
	h := hashOf(key)
	if r := t.pending.find(key, h); r != nil && !wantsMore(*r) {
		return nil
	}
	for i := 0; i < len(t.runs); i++ {
		inputs := t.runs[i].inputs
		if inputs > 0 && compareKeys(key, &t.runs[i].merged) > 0 {
			continue
		}
		block, err := t.blockFor(i, key, h)
		if err != nil {
			return err
		}
		if block != nil {
			if r, err := findInBlock(block, key); err != nil || !wantsMore(r) {
				return err
			}
		}
		i += inputs
	}
	return nil
}

// blockFor gives nil if the run is sure to lack the key.
func (t *Tree) blockFor(run int, key *Key, h hash) ([]byte, error) {
	index, err := t.indexFor(run, key)
	if index == nil || !index.keys.mayHold(h) {
		return nil, err
	}
	block := index.at.plus(1 + index.lastKeys.search(key))
	if salvaged, ok := t.salvaged[block]; ok {
		return salvaged, nil
	}
	return t.readThrough(&t.cache.blocks, block)
}
