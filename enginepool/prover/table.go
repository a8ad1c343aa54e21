package prover

import (
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/internal/cacheline"
)

// A table maps hashes to records for all threads, without locks. It may forget anything, the cheapest work first.
//
// It reserves all its memory at once but starts in the first chunk, and grows a chunk at a time by splitting an
// older one (linear hashing). So a short proof stays in the cache and touches few pages, and a long one never pauses.
type table struct {
	mapping mmap.MMap
	buckets []bucket
	// size is the number of buckets in use.
	size atomic.Uint64

	_       [64]byte // keeps what is written often off the line that every probe reads
	filled  atomic.Uint64
	growing sync.Mutex
}

type bucket [4]slot

// A slot holds a record, and its hash mixed with the record's words: a slot torn by two writers matches no position.
type slot struct{ check, estimates, search, results uint64 }

const (
	chunkBytes   = 2 << 20 // one huge page
	chunkBuckets = chunkBytes / uint64(unsafe.Sizeof(bucket{}))
	minMemory    = 2 * chunkBytes
)

func newTable(memory enginepool.Bytes) (*table, error) {
	chunks := uint64(max(memory, minMemory) / chunkBytes)
	private := mmap.COPY
	if runtime.GOOS == "windows" {
		// There the memory is private anyway, and a copy on write is charged for twice.
		private = mmap.RDWR
	}
	mapping, err := mmap.MapRegion(nil, int(chunks*chunkBytes), private, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot reserve %d MiB for the prover: %w", chunks*chunkBytes>>20, err)
	}
	preferHugePages(mapping)
	t := &table{mapping: mapping, buckets: unsafe.Slice((*bucket)(unsafe.Pointer(&mapping[0])), chunks*chunkBuckets)}
	t.size.Store(chunkBuckets)
	return t, nil
}

func (t *table) close() error { return t.mapping.Unmap() }

func indexOf(hash board.Hash, size uint64) uint64 {
	half := uint64(1) << ((bits.Len64(size) - 1) & 63)
	index := uint64(hash) & (2*half - 1)
	if index >= size {
		index -= half
	}
	return index
}

func (t *table) bucketOf(hash board.Hash) *bucket { return &t.buckets[indexOf(hash, t.size.Load())] }

func (t *table) prefetch(hash board.Hash) { cacheline.Prefetch(unsafe.Pointer(t.bucketOf(hash))) }

// read loads each word once, so that the hash vouches for the very record that is returned.
func (s *slot) read() (board.Hash, record) {
	r := record{atomic.LoadUint64(&s.estimates), atomic.LoadUint64(&s.search), atomic.LoadUint64(&s.results)}
	return board.Hash(atomic.LoadUint64(&s.check) ^ r.digest()), r
}

// write races with other threads, and read rejects a mix of two records. The race detector does not see the table's mapped memory.
// Atomic stores would each wait for the other cores to give up the cache line.
func (s *slot) write(hash board.Hash, r record) {
	s.check, s.estimates, s.search, s.results = uint64(hash)^r.digest(), r.estimates, r.search, r.results
}

// digest scrambles the words, so that changes to two of them do not cancel out.
func (r *record) digest() uint64 {
	return r.estimates*0x9e3779b97f4a7c15 ^ r.search*0xd6e8feb86659fd93 ^ r.results
}

// load gives the record of a position, or the zero record.
func (t *table) load(hash board.Hash) record {
	b := t.bucketOf(hash)
	for i := range b {
		if held, r := b[i].read(); held == hash {
			return r
		}
	}
	return record{}
}

// claim finds the slot for a position: its own with its record, or else the one that is the least loss.
func (t *table) claim(hash board.Hash) (*slot, record) {
	b := t.bucketOf(hash)
	cheapest := ^uint64(0)
	for i := range b {
		held, r := b[i].read()
		if held == hash {
			return &b[i], r
		}
		// A lost win has to be found again when the strategy is read out, so wins count for more.
		worth := uint64(r.work())
		if r.winMove() != board.NoMove {
			worth = 8*worth + 8
		}
		cheapest = min(cheapest, worth<<2|uint64(i))
	}
	return &b[cheapest&3], record{}
}

// noteAdded counts new records, and makes room for them while there is memory.
func (t *table) noteAdded(records uint64) {
	// With more than about one record a bucket, full buckets begin to forget.
	if size := t.size.Load(); t.filled.Add(records) > size+size/4 && size < uint64(len(t.buckets)) && t.growing.TryLock() {
		defer t.growing.Unlock()
		t.grow()
	}
}

// grow splits one chunk. What another thread writes to it meanwhile may be lost.
func (t *table) grow() {
	size := t.size.Load()
	if size == uint64(len(t.buckets)) {
		return
	}
	half := uint64(1) << (bits.Len64(size) - 1)
	old, added := t.buckets[size-half:][:chunkBuckets], t.buckets[size:][:chunkBuckets]
	// Nobody sees the new chunk yet, so a plain copy will do.
	copy(added, old)
	for index := range added {
		added[index].release(board.Hash(half), 0)
	}
	t.size.Store(size + chunkBuckets)
	for index := range old {
		old[index].release(board.Hash(half), board.Hash(half))
	}
}

// release empties the slots whose hash has the given value in one bit. That need not be atomic: half a slot matches no position.
func (b *bucket) release(bit, value board.Hash) {
	for i := range b {
		if hash, _ := b[i].read(); hash&bit == value {
			clear(b[i : i+1])
		}
	}
}
