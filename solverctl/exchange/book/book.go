package book

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
)

const (
	// maxRecords is 3.2 GB, in the file and in memory.
	maxRecords = 200_000_000
	// checkInterval is how many records pass between looks at the context.
	checkInterval = 1 << 16
)

var errTooLarge = fmt.Errorf("larger than the limit of %d million records", maxRecords/1_000_000)

// A Book has one record a position, in memory. It is safe for concurrent use.
type Book struct {
	// records are in the order of their keys.
	records []Record
}

// Open reads a book or a data file.
func Open(ctx context.Context, path string) (*Book, error) { return openWith(ctx, path, Read) }

func openWith(ctx context.Context, path string, read func(context.Context, io.Reader) (*Book, error)) (*Book, error) {
	file, err := db.OpenFile(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.Size() > maxRecords*recordSize:
		return nil, errTooLarge
	case info.Size()%recordSize != 0:
		return nil, errCutAt(info.Size())
	}
	return read(ctx, file)
}

func errCutAt(size int64) error {
	return atRecord(size/recordSize, fmt.Errorf("the file ends after %d of the record's %d bytes, so it is cut short or not a book", size%recordSize, recordSize))
}

func atRecord(index int64, err error) error {
	return fmt.Errorf("record %d, at byte %d: %w", index+1, index*recordSize, err)
}

// Read reads sorted records. Of several for one key it keeps the one that the Solver would play.
func Read(ctx context.Context, r io.Reader) (*Book, error) {
	b, padded := &Book{}, false
	err := eachRecord(ctx, r, func(record Record) error {
		last := len(b.records) - 1
		switch {
		case record == Record{} && last >= 0:
			// A merged book is as long as its parts together, and what it does not need is left as zeros.
			padded = true
		case record == Record{}:
			return errors.New("it is all zeros, so the file is damaged or not a book")
		case padded || last >= 0 && record.Key < b.records[last].Key:
			return errors.New("its key is out of order, so the file is damaged or not a book")
		case last < 0 || record.Key > b.records[last].Key:
			b.records = append(b.records, record)
		case comparePreference(record, b.records[last]) < 0:
			b.records[last] = record
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return b, nil
}

// ReadJournal reads records in the order in which they were made. The last for a key holds.
func ReadJournal(ctx context.Context, r io.Reader) (*Book, error) {
	var records []Record
	if err := eachRecord(ctx, r, func(record Record) error { records = append(records, record); return nil }); err != nil {
		return nil, err
	}
	slices.Reverse(records)
	slices.SortStableFunc(records, compareKeys)
	return &Book{slices.CompactFunc(records, func(a, b Record) bool { return a.Key == b.Key })}, nil
}

func compareKeys(a, b Record) int { return cmp.Compare(a.Key, b.Key) }

func eachRecord(ctx context.Context, r io.Reader, take func(Record) error) error {
	in, stored := bufio.NewReaderSize(r, 64<<10), make([]byte, recordSize)
	for index := int64(0); ; index++ {
		if index%checkInterval == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		switch size, err := io.ReadFull(in, stored); {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return errCutAt(index*recordSize + int64(size))
		case err != nil:
			return err
		case index == maxRecords:
			return errTooLarge
		}
		record, err := decodeRecord(stored)
		if err == nil {
			err = take(record)
		}
		if err != nil {
			return atRecord(index, err)
		}
	}
}

// Write sorts records, one for each key, and writes them as a book.
func Write(w io.Writer, records []Record) error {
	slices.SortFunc(records, compareKeys)
	out := bufio.NewWriterSize(w, 64<<10)
	for _, record := range records {
		if _, err := out.Write(record.appendTo(out.AvailableBuffer())); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Len counts the positions.
func (b *Book) Len() int { return len(b.records) }

// Find gives a position's record.
func (b *Book) Find(position *board.Position) (Record, bool) {
	if position.Variant() != board.Antichess {
		return Record{}, false
	}
	return b.find(KeyOf(position))
}

func (b *Book) find(key Key) (Record, bool) {
	i, found := slices.BinarySearchFunc(b.records, Record{Key: key}, compareKeys)
	if !found {
		return Record{}, false
	}
	return b.records[i], true
}

// IsForChess reports whether the book has the initial position with castling rights, which antichess lacks.
func (b *Book) IsForChess() bool {
	_, found := b.find(chessStart())
	return found
}

// EndsBefore reports whether a position's record would come after the last.
func (b *Book) EndsBefore(position *board.Position) bool {
	return len(b.records) == 0 || b.records[len(b.records)-1].Key < KeyOf(position)
}

// reach is how far the last key lies towards the highest, from 0 to 1. Keys are spread evenly.
func (b *Book) reach() float64 {
	if len(b.records) == 0 {
		return 0
	}
	return float64(b.records[len(b.records)-1].Key) / math.MaxUint64
}

// EndsEarly recognises a large book that has lost some 30 records or more from its end: the odds that the keys of a
// whole book stop so low are under one in a million million.
func (b *Book) EndsEarly() bool { return math.Pow(b.reach(), float64(b.Len())) < 1e-12 }

// MayBeCutFrom reports whether the book's keys stop about where the first of so many records would.
func (b *Book) MayBeCutFrom(records uint32) bool {
	kept := float64(b.Len())
	return float64(records) > kept && b.reach()*float64(records) < kept+4*math.Sqrt(kept)+4
}
