package watkins

import (
	"context"
	"encoding/binary"
)

// A Size counts records: positions with either side to move, each once however many lines reach it.
// The sizes of siblings overlap, so they do not add up.
type Size int64

// A Subtree describes a record and all that can be reached from it.
type Subtree struct {
	Size Size
	// Unsolved says that some move in it is marked as not solved.
	Unsolved bool
}

// checkInterval is how many records pass between looks at the context.
const checkInterval = 1 << 14

// worthKeeping is the least size that takes long enough to count to be remembered, or written into a size table.
const worthKeeping Size = 10_000

// subtreeOf takes a child's size from the table if it can.
func (f *File) subtreeOf(ctx context.Context, c child, parent Record, children int) (Subtree, error) {
	below, known, err := f.recall(c.record)
	if err == nil && !known && children == 1 && parent != root {
		below, known, err = f.recall(parent)
		below.Size--
		known = known && below.Size > 0
	}
	if err == nil && !known {
		if below, err = f.count(ctx, c.record); err == nil && below.Size >= worthKeeping {
			f.sizes.Lock()
			f.sizes.known[c.record] = below
			f.sizes.Unlock()
		}
	}
	below.Unsolved = below.Unsolved || c.unsolved
	return below, err
}

func (f *File) recall(record Record) (_ Subtree, known bool, _ error) {
	f.sizes.Lock()
	defer f.sizes.Unlock()
	if f.sizes.known == nil {
		table := map[Record]Subtree{}
		if err := f.readSizeTable(func(record Record, below Subtree) { table[record] = below }); err != nil {
			return Subtree{}, false, err
		}
		f.sizes.known = table
	}
	below, known := f.sizes.known[record]
	return below, known, nil
}

func (f *File) readSizeTable(found func(Record, Subtree)) error {
	for at := f.offset(f.records); at < int64(len(f.data)); at += sizeEntryBytes {
		record := Record(binary.LittleEndian.Uint32(f.data[at:]))
		signed := Size(int32(binary.LittleEndian.Uint32(f.data[at+4:])))
		size := max(signed, -signed)
		if record >= f.records || size == 0 || size > f.Records() {
			return damagedAt(at, "the size table gives record %d the size %d, in a file of %d records", record, signed, f.records)
		}
		found(record, Subtree{size, signed < 0})
	}
	return nil
}

// count walks a subtree. It reads no moves, so it does not notice a cycle, but it visits no record twice.
func (f *File) count(ctx context.Context, top Record) (below Subtree, err error) {
	seen := newRecordSet(f.records)
	seen.add(top)
	var children []child
	for waiting := []Record{top}; len(waiting) > 0; below.Size++ {
		if below.Size%checkInterval == 0 && ctx.Err() != nil {
			return Subtree{}, ctx.Err()
		}
		f.shedAfter(below.Size)
		last := len(waiting) - 1
		if children, err = f.appendChildren(children[:0], waiting[last]); err != nil {
			return Subtree{}, err
		}
		waiting = waiting[:last]
		// The first child is taken next, which reads the file from front to back.
		for i := len(children) - 1; i >= 0; i-- {
			below.Unsolved = below.Unsolved || children[i].unsolved
			if seen.add(children[i].record) {
				waiting = append(waiting, children[i].record)
			}
		}
	}
	return below, nil
}

// A recordSet is a bit for each record. Its pages are made when first touched, so a small subtree of a huge file is cheap.
type recordSet []*[pageRecords / 64]uint64

const pageRecords = 1 << 14

func newRecordSet(records Record) recordSet { return make(recordSet, records/pageRecords+1) }

// add reports whether the record is new.
func (s recordSet) add(record Record) bool {
	if s.has(record) {
		return false
	}
	if s[record/pageRecords] == nil {
		s[record/pageRecords] = new([pageRecords / 64]uint64)
	}
	s[record/pageRecords][record%pageRecords/64] |= 1 << (record % 64)
	return true
}

func (s recordSet) has(record Record) bool {
	page := s[record/pageRecords]
	return page != nil && page[record%pageRecords/64]&(1<<(record%64)) != 0
}
