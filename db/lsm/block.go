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

// next needs a rest that is not empty.
func (b *blockReader) next() error {
	rest := b.rest
	if len(rest) < 4 {
		return ErrDamaged
	}
	shared, end := int(rest[0]), int(rest[0])+int(rest[1])
	value, set, head := uint64(rest[2]), uint64(rest[3]), 4
	if value|set >= 0x80 {
		var first, second int
		if value, first = binary.Uvarint(rest[2:]); first <= 0 {
			return ErrDamaged
		}
		if set, second = binary.Uvarint(rest[2+first:]); second <= 0 || max(value, set) > uint64(len(rest)) {
			return ErrDamaged
		}
		head = 2 + first + second
	}
	valueStart := head + end - shared
	setStart := valueStart + max(int(value)-1, 0)
	size := setStart + int(set)
	if end > KeySize || size > len(rest) {
		return ErrDamaged
	}
	copy(b.Key[shared:], rest[head:valueStart])
	clear(b.Key[end:])
	b.Value, b.Set, b.rest = rest[valueStart:setStart:setStart], Set(rest[setStart:size:size]), rest[size:]
	if value == 0 {
		b.Value = nil
	}
	return nil
}

// findInBlock gives a record that says nothing if the key is absent.
func findInBlock(block []byte, key *Key) (Record, error) {
	for reader := (blockReader{rest: block}); len(reader.rest) > 0; {
		if err := reader.next(); err != nil {
			return Record{}, err
		}
		if order := compareKeys(&reader.Key, key); order == 0 {
			return reader.Record, nil
		} else if order > 0 {
			break
		}
	}
	return Record{}, nil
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
