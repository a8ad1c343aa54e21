package db

import (
	"cmp"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/lsm"
	"lastpiece/internal/spill"
)

// A FactCopy is all wins as one transaction saw them. A look-up there costs at most one small read, whatever the
// size, and many goroutines can read it at once.
type FactCopy struct {
	// Positions counts the rows.
	Positions board.Positions
	rows      *spill.Sorted
	space     *spill.Space
}

// CopyFacts reads every win, in order. Like a look-up, it passes over unreadable wins that are not asked for.
func (t FactTables) CopyFacts(space *spill.Space) *FactCopy {
	// The copy stands in for the indexes, which take 2 bytes a position.
	const worthForgetting = 1 << 25
	if t.AtMost() > worthForgetting {
		t.tree.ForgetIndexes()
	}
	c := &FactCopy{rows: spill.NewSorted(space), space: space}
	t.eachStored(func(r *lsm.Record) {
		c.Positions++
		c.rows.Append(r.Key[:min(packedSize(&r.Key), lsm.KeySize)], r.Value)
		t.fail(space.Err())
	})
	return c
}

// KeepRecent is for look-ups that come back, or that follow the order of the copy.
func (c *FactCopy) KeepRecent() { c.rows.KeepRecent() }

// Free gives the copy's memory and files back.
func (c *FactCopy) Free() { c.rows.Free() }

// Parts is the number of runs of a few dozen positions that make up the copy.
func (c *FactCopy) Parts() int { return c.rows.Parts() }

// A FactReader reads a FactCopy for one goroutine.
type FactReader struct {
	rows  *spill.Reader
	space *spill.Space
	key   [board.MaxPackedSize]byte
	err   error
}

// Reader makes one.
func (c *FactCopy) Reader() *FactReader { return &FactReader{rows: c.rows.Reader(), space: c.space} }

// Err is the first failure. Nothing that has been read counts after one.
func (r *FactReader) Err() error { return cmp.Or(r.space.Err(), r.err) }

// StopFor fails the transaction with the damage that a reader has met, so that the error names the file. It gives the
// first failure of either.
func (t *Tx) StopFor(r *FactReader) error {
	if err := r.space.Err(); err != nil {
		return err
	}
	t.fail(r.err)
	return t.Err()
}

// Wins is that of FactTables.
func (r *FactReader) Wins(key board.Key) []proof.Win {
	_, wins := r.Find(key)
	return wins
}

// Find also gives the place of a position with wins, which is below Positions.
func (r *FactReader) Find(key board.Key) (spill.Place, []proof.Win) {
	place, stored, found := r.rows.Find(key.AppendPacked(r.key[:0]))
	if !found {
		return 0, nil
	}
	wins, err := decodeWins(stored)
	r.fail(err)
	return place, wins
}

// EachFact calls found for the positions of one part. It must not call the reader meanwhile.
func (r *FactReader) EachFact(part int, found func(board.Key, []proof.Win)) {
	for position, stored := range r.rows.Part(part) {
		key, keyErr := board.Unpack(position)
		wins, winsErr := decodeWins(stored)
		if r.fail(cmp.Or(keyErr, winsErr)); r.err != nil {
			return
		}
		found(key, wins)
	}
}

func (r *FactReader) fail(damage error) {
	if r.err == nil {
		r.err = damaged(damage)
	}
}
