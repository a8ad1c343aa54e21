package lsm

import (
	"math/bits"
	"slices"
)

// A memtable holds the records of a transaction until it ends. A look-up has hashed its key already, which a Go map
// would do again.
type memtable struct {
	records []Record
	// slots is probed linearly, and at most half full. A slot counts records from 1.
	slots []uint32
}

func (m *memtable) slot(key *Key, h hash) *uint32 {
	for i := h.bits; ; i++ {
		if slot := &m.slots[i&uint64(len(m.slots)-1)]; *slot == 0 || m.records[*slot-1].Key == *key {
			return slot
		}
	}
}

func (m *memtable) find(key *Key, h hash) *Record {
	if len(m.records) == 0 {
		return nil
	}
	if slot := *m.slot(key, h); slot != 0 {
		return &m.records[slot-1]
	}
	return nil
}

func (m *memtable) put(r Record) {
	m.grow(1)
	if slot := m.slot(&r.Key, hashOf(&r.Key)); *slot == 0 {
		m.records = append(m.records, r)
		*slot = uint32(len(m.records))
	} else {
		r.Absorb(&m.records[*slot-1])
		m.records[*slot-1] = r
	}
}

func (m *memtable) grow(count int) {
	m.records = slices.Grow(m.records, count)
	if needed := 2 * (len(m.records) + count); needed > len(m.slots) {
		m.slots = make([]uint32, 1<<bits.Len(uint(needed)))
		for i := range m.records {
			key := &m.records[i].Key
			*m.slot(key, hashOf(key)) = uint32(i + 1)
		}
	}
}

// cursor leaves out the keys that are put later.
func (m *memtable) cursor(from *Key) *cursor {
	return &cursor{memory: m.records, order: Order(len(m.records), func(i int) *Key { return &m.records[i].Key }), from: from}
}
