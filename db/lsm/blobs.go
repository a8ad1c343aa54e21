package lsm

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"sync"
)

// An ID numbers a blob.
type ID int64

// Blobs is where a tree lives.
type Blobs interface {
	// Read gives count blobs from first on, with nil for any that is missing.
	Read(first ID, count int) ([][]byte, error)
	// Unused is an ID above that of every blob.
	Unused() (ID, error)
	// Write adds or replaces the blobs from first on.
	Write(first ID, blobs [][]byte) error
	Delete(first ID, count int) error
}

// A ref names a blob for good. An ID alone does not: it is used again after a deletion or a rollback.
type ref struct {
	id ID
	// stamp is drawn at random for the blobs that are written together.
	stamp uint64
}

const refSize = 16

func refIn(b []byte) ref { return ref{ID(binary.BigEndian.Uint64(b)), binary.BigEndian.Uint64(b[8:])} }

func (r ref) appendTo(b []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(b, uint64(r.id)), r.stamp)
}

func (r ref) plus(i int) ref { return ref{r.id + ID(i), r.stamp} }

func (r ref) checksum(content []byte) uint32 {
	return crc32.Update(uint32(r.stamp)+uint32(r.id), crc32.IEEETable, content)
}

func (r ref) seal(content []byte) []byte {
	return binary.BigEndian.AppendUint32(content, r.checksum(content))
}

func (r ref) unseal(blob []byte) ([]byte, error) {
	end := len(blob) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(blob[end:]) != r.checksum(blob[:end]) {
		return nil, ErrDamaged
	}
	return blob[:end:end], nil
}

// add stores new blobs, whose slices it takes over, and names the first.
func (t *Tree) add(contents ...[]byte) (ref, error) {
	id, err := t.blobs.Unused()
	if err != nil {
		return ref{}, err
	}
	first := ref{max(id, manifestRef.id+1), rand.Uint64()} //nolint:gosec // A stamp is no secret.
	for i := range contents {
		contents[i] = first.plus(i).seal(contents[i])
	}
	return first, t.blobs.Write(first.id, contents)
}

func (t *Tree) read(r ref) ([]byte, error) {
	blobs, err := t.blobs.Read(r.id, 1)
	if err != nil {
		return nil, err
	}
	return r.unseal(blobs[0])
}

func (t *Tree) readThrough(c *cache, r ref) (content []byte, err error) {
	if content = c.get(r); content == nil {
		if content, err = t.read(r); err == nil {
			c.put(r, content)
		}
	}
	return content, err
}

// A Cache is what the transactions on one file share. The zero Cache keeps next to nothing.
type Cache struct {
	indexes, blocks cache

	mutex sync.Mutex
	// latest is the newest manifest that is known to be committed.
	latest *manifest
}

// NewCache has room for the indexes of 150 million records.
func NewCache() *Cache {
	return &Cache{indexes: cache{room: 320 << 20}, blocks: cache{room: 32 << 20}}
}

// ForgetIndexes gives their memory back, unless a transaction on another version has them open. Later look-ups read them again.
func (t *Tree) ForgetIndexes() {
	for i := range t.opened {
		t.opened[i].Store(nil)
	}
	for i := range t.cache.indexes.shards {
		shard := &t.cache.indexes.shards[i]
		shard.Lock()
		shard.contents, shard.size = nil, 0
		shard.Unlock()
	}
}

// A cache evicts at random, so that reading it changes nothing.
type cache struct {
	room   int
	shards [16]struct {
		sync.RWMutex
		contents map[ref][]byte
		size     int
	}
}

func (c *cache) shardOf(r ref) int { return int((r.stamp + uint64(r.id)) % uint64(len(c.shards))) }

func (c *cache) get(r ref) []byte {
	shard := &c.shards[c.shardOf(r)]
	shard.RLock()
	defer shard.RUnlock()
	return shard.contents[r]
}

// put forgets a blob whose content is nil.
func (c *cache) put(r ref, content []byte) {
	shard := &c.shards[c.shardOf(r)]
	shard.Lock()
	defer shard.Unlock()
	shard.size += len(content) - len(shard.contents[r])
	delete(shard.contents, r)
	if content == nil {
		return
	}
	for other, held := range shard.contents {
		if shard.size <= c.room/len(c.shards) {
			break
		}
		shard.size -= len(held)
		delete(shard.contents, other)
	}
	if shard.contents == nil {
		shard.contents = map[ref][]byte{}
	}
	shard.contents[r] = content
}
