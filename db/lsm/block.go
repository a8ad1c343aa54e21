package lsm

import (
	"encoding/binary"
	"errors"
)

// ErrDamaged marks a blob that is missing, or is not as it was written.
var ErrDamaged = errors.New("a block of facts is unreadable")

// blockSize lets two blocks share a page of SQLite's. Only a block of one record is ever larger.
const blockSize = 2024

// appendRecord writes the part of the key that differs from the one before, and then the value and the set.
func appendRecord(block []byte, before *Key, r *Record) []byte {
	end := KeySize
	for end > 0 && r.Key[end-1] == 0 {
		end--
	}
	shared := 0
	for shared < end && before[shared] == r.Key[shared] {
		shared++
	}
	value := len(r.Value)
	if r.Value != nil {
		value++
	}
	block = append(block, byte(shared), byte(end-shared))
	block = binary.AppendUvarint(binary.AppendUvarint(block, uint64(value)), uint64(len(r.Set)))
	return append(append(append(block, r.Key[shared:end]...), r.Value...), r.Set...)
}

// A blockReader steps through the records of a block.
type blockReader struct {
	rest []byte
	Record
}

// The parts of a record begin at these offsets. Its key takes so many shared bytes from the one before, and ends in zeros.
type recordParts struct {
	shared, suffix, value, set, end int
	hasValue                        bool
}

// cutShort measures the first record if its lengths take a byte each, and otherwise gives an end of zero.
func cutShort(rest []byte) (shared, end int) {
	if len(rest) < 4 || rest[2]|rest[3] >= 0x80 {
		return 0, 0
	}
	return int(rest[0]), 4 + int(rest[1]) + max(int(rest[2])-1, 0) + int(rest[3])
}

// cut measures the first record.
func cut(rest []byte) (p recordParts, _ error) {
	if len(rest) < 4 {
		return p, ErrDamaged
	}
	value, set, head := uint64(rest[2]), uint64(rest[3]), 4
	if value|set >= 0x80 {
		var first, second int
		if value, first = binary.Uvarint(rest[2:]); first <= 0 {
			return p, ErrDamaged
		}
		if set, second = binary.Uvarint(rest[2+first:]); second <= 0 || max(value, set) > uint64(len(rest)) {
			return p, ErrDamaged
		}
		head = 2 + first + second
	}
	p = recordParts{shared: int(rest[0]), suffix: head, value: head + int(rest[1]), hasValue: value > 0}
	p.set = p.value + max(int(value)-1, 0)
	if p.end = p.set + int(set); p.shared+int(rest[1]) > KeySize || p.end > len(rest) {
		return p, ErrDamaged
	}
	return p, nil
}

func (p *recordParts) fill(r *Record, rest []byte) {
	r.Value, r.Set = nil, Set(rest[p.set:p.end:p.end])
	if p.hasValue {
		r.Value = rest[p.value:p.set:p.set]
	}
}

// next needs a rest that is not empty.
func (b *blockReader) next() error {
	p, err := cut(b.rest)
	if err != nil {
		return err
	}
	clear(b.Key[p.shared+copy(b.Key[p.shared:], b.rest[p.suffix:p.value]):])
	p.fill(&b.Record, b.rest)
	b.rest = b.rest[p.end:]
	return nil
}

// findInBlock gives a record that says nothing if the key is absent. It puts no key together. matched is the prefix
// that the last record shares with the key, and a record that shares more than that with the last is below the key too.
func findInBlock(rest []byte, key *Key) (Record, error) {
	for matched := key.afterZeros(0); len(rest) > 0; {
		if shared, end := cutShort(rest); shared > matched && end <= len(rest) {
			rest = rest[end:]
			continue
		}
		p, err := cut(rest)
		if err != nil {
			return Record{}, err
		}
		if p.shared <= matched {
			suffix := rest[p.suffix:p.value]
			for matched = p.shared; len(suffix) > 0 && suffix[0] == key[matched]; matched++ {
				suffix = suffix[1:]
			}
			if len(suffix) > 0 && suffix[0] > key[matched] {
				break
			}
			if len(suffix) == 0 {
				matched = key.afterZeros(matched)
			}
			if matched == KeySize {
				found := Record{Key: *key}
				p.fill(&found, rest)
				return found, nil
			}
		}
		rest = rest[p.end:]
	}
	return Record{}, nil
}

// afterZeros is the first place from i on that holds no zero, or KeySize.
func (k *Key) afterZeros(i int) int {
	for i < KeySize && k[i] == 0 {
		i++
	}
	return i
}

// A table is rows of one width in ascending order, each starting with the last key of what it stands for.
type table struct {
	rows  []byte
	width int
}

func (t table) len() int { return len(t.rows) / t.width }

func (t table) last(i int) *Key { return (*Key)(t.rows[i*t.width:]) }

// after is the rest of a row.
func (t table) after(i int) []byte { return t.rows[i*t.width+KeySize : (i+1)*t.width] }

// search gives the first row that may hold the key, or len.
func (t table) search(key *Key) int {
	low, high := 0, t.len()
	for low < high {
		if middle := (low + high) / 2; compareKeys(t.last(middle), key) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}
