package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/db/lsm"
	"lastpiece/db/record"
)

// Integrity lists the first flaws in the file's pages, indexes and constraints.
func (s *Store) Integrity(ctx context.Context) (flaws []string, err error) {
	// Unlike a Tx, this can be interrupted: it reads the whole file.
	rows, err := s.read.QueryContext(ctx, "PRAGMA integrity_check(20)")
	if err == nil {
		for rows.Next() && err == nil {
			var report string
			if err = rows.Scan(&report); err == nil && report != "ok" {
				flaws = append(flaws, strings.Split(strings.TrimPrefix(report, "*** in database main ***\n"), "\n")...)
			}
		}
		err = errors.Join(err, rows.Err(), rows.Close())
	}
	if err == nil && len(flaws) == 0 {
		err = s.View(ctx, func(tx *Tx) error {
			if tx.openTree() {
				tx.fail(lsm.CheckDirectories(tx.tree))
			}
			return nil
		})
	}
	switch {
	case errors.Is(err, lsm.ErrDamaged):
		return append(flaws, "the list of the blocks of facts is unreadable"), nil
	case errors.Is(causeOf(err), ErrDamaged):
		return append(flaws, err.Error()), nil
	case err != nil:
		return nil, s.named(err)
	}
	return flaws, nil
}

// An UnreadableFact is a fact that no release can have written, or a block of them or an index that fails its checksum.
type UnreadableFact struct {
	// Position is the zero Key if that is the part that cannot be read.
	Position board.Key
	// IsBlock marks a block or an index. What could be saved of it can be read for the rest of the transaction.
	// Any look-up that meets one of the others fails.
	IsBlock bool
	// Salvaged are the positions that were saved of a block. Their wins may be wrong.
	Salvaged []board.Key
	damage   lsm.Damage
	stored   lsm.Key
}

// Covers reports whether the block may have held wins of a position, or edges to it.
func (f *UnreadableFact) Covers(key board.Key) bool { return f.damage.Covers(treeKey(key)) }

// UnreadableFacts reads every fact.
func (t *Tx) UnreadableFacts() (unreadable []UnreadableFact) {
	if !t.openTree() {
		return nil
	}
	damages, err := lsm.Salvage(t.tree, dropFalseEdges)
	t.fail(err)
	for _, damage := range damages {
		block := UnreadableFact{IsBlock: true, damage: damage}
		for i := range damage.Saved {
			key, err := positionKey(&damage.Saved[i])
			t.fail(err)
			block.Salvaged = append(block.Salvaged, key)
		}
		unreadable = append(unreadable, block)
	}
	t.Facts().eachStored(func(r *lsm.Record) {
		if key, _, err := decodeFact(r); err != nil {
			unreadable = append(unreadable, UnreadableFact{Position: key, stored: r.Key})
		}
	})
	return unreadable
}

// dropFalseEdges reports whether the record names a position.
func dropFalseEdges(r *lsm.Record) bool {
	child, err := positionKey(&r.Key)
	if err != nil {
		return false
	}
	rest := r.Set
	for r.Set = nil; len(rest) > 0; {
		var member []byte
		member, rest = rest.Cut()
		if edge, err := decodeEdge(child, member); err == nil && edge.canBePlayed() {
			r.Set = append(r.Set, lsm.SetOf(member)...)
		}
	}
	return true
}

func (e Edge) canBePlayed() bool {
	parent := e.Parent.Position()
	return parent.Outcome() == board.Ongoing && parent.IsLegal(e.Move) &&
		slices.Contains(board.KeysOf(board.Successors(new(parent.After(e.Move)))), e.Child)
}

// DeleteUnreadable removes such a fact, or what could not be saved of such a block.
func (t *Tx) DeleteUnreadable(fact UnreadableFact) {
	switch {
	case !t.openTree():
	case fact.IsBlock:
		t.fail(lsm.KeepSalvaged(t.tree))
	default:
		t.tree.Put(lsm.Record{Key: fact.stored, Value: []byte{}})
	}
}

// A Table is one of those in the first schema.
type Table string

// HasMoreRows reports whether a table has more rows than the limit. It reads no further than that.
func (t *Tx) HasMoreRows(table Table, limit int) bool {
	return t.row(fmt.Sprintf("SELECT 1 FROM %s LIMIT 1 OFFSET ?", table), params{limit}, new(int))
}

// EachPin calls found for every pin of a solution.
func (t *Tx) EachPin(solution record.SolutionID, found func(board.Key, board.Move)) {
	var key board.Key
	var move board.Move
	t.rows("SELECT position, move FROM pins WHERE solution = ?", params{solution}, func() { found(key, move) }, keyColumn(&key), &move)
}

// WorkedOn lists the positions that have open work or a counted size in a solution.
func (t *Tx) WorkedOn(solution record.SolutionID) (keys []board.Key) {
	var key board.Key
	t.rows("SELECT position FROM work WHERE solution = ?1 UNION SELECT position FROM sizes WHERE solution = ?1", params{solution},
		func() { keys = append(keys, key) }, keyColumn(&key))
	return keys
}

// Sweep removes the wins of the positions that are not wanted, with their edges, sources, tries and sizes,
// and the pins of deleted solutions. Bounds stay: they are few, and dear to find again.
func (t *Tx) Sweep(wanted func(board.Key) bool) {
	t.exec("DELETE FROM counters WHERE name = ?", VisitorsPositions)
	if count := board.Counter(t.Passing); t.openTree() {
		t.fail(t.tree.Rewrite(func(r *lsm.Record) error {
			count()
			return cmp.Or(t.Err(), sweepRecord(r, wanted))
		}))
	}
	for _, table := range []string{"sources", "tries", "sizes"} {
		var key board.Key
		t.rows("SELECT DISTINCT position FROM "+table, nil, func() {
			if !wanted(key) {
				t.exec("DELETE FROM "+table+" WHERE position = ?", packed(key))
			}
		}, keyColumn(&key))
	}
	t.exec("DELETE FROM pins WHERE solution IN (SELECT id FROM solutions WHERE deleted)")
	t.Advance(Extended)
	t.Advance(Revised)
}

func sweepRecord(r *lsm.Record, wanted func(board.Key) bool) error {
	if len(r.Value)+len(r.Set) == 0 {
		return nil
	}
	key, err := positionKey(&r.Key)
	if err != nil || !wanted(key) {
		r.Value, r.Set = nil, nil
		return err
	}
	edges, err := appendEdges(nil, key, r.Set)
	rest, kept := r.Set, lsm.Set(nil)
	for _, edge := range edges {
		var member []byte
		if member, rest = rest.Cut(); wanted(edge.Parent) {
			kept = append(kept, lsm.SetOf(member)...)
		}
	}
	r.Set = kept
	return err
}

// Bytes is the size of the file, once its log has been written into it.
func (t *Tx) Bytes() (size uint64) {
	t.row("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", nil, &size)
	return size
}

// UnusedBytes is the part of Bytes that Compact would give back, at least.
func (t *Tx) UnusedBytes() (size uint64) {
	t.row("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size", nil, &size)
	return size
}

// Compact gives the file's free space back to the system. It makes one copy in the temporary folder, and one in the log.
func (s *Store) Compact(ctx context.Context) error {
	if err := s.execPatiently(ctx, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
		return s.named(err)
	}
	return nil
}
