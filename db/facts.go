package db

import (
	"iter"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/lsm"
)

// Wins are those of the side to move, in the order in which they were put.
func (t FactTables) Wins(key board.Key) []proof.Win { return t.wins(treeKey(key)) }

func (t FactTables) wins(key lsm.Key) (wins []proof.Win) {
	var err error
	switch {
	case t.Err() != nil:
	case t.latestOf != nil:
		wins, err = t.latestOf.recentWins(key)
	case t.openTree():
		wins, err = winsIn(t.tree, key)
	}
	t.fail(err)
	return wins
}

func winsIn(tree *lsm.Tree, key lsm.Key) ([]proof.Win, error) {
	stored, err := tree.Value(key)
	if len(stored) == 0 || err != nil {
		return nil, err
	}
	wins, err := decodeWins(stored)
	return wins, damaged(err)
}

// WinsAt is Wins for many positions. It calls found once for each that has any.
func (t FactTables) WinsAt(keys []board.Key, found func(board.Key, []proof.Win)) {
	for key, stored := range inTreeOrder(keys) {
		if wins := t.wins(stored); len(wins) > 0 {
			found(key, wins)
		}
	}
}

// inTreeOrder drops duplicates. Neighbours in this order share their indexes, and often a block.
func inTreeOrder(keys []board.Key) iter.Seq2[board.Key, lsm.Key] {
	return func(yield func(board.Key, lsm.Key) bool) {
		stored := make([]lsm.Key, len(keys))
		for i, key := range keys {
			stored[i] = treeKey(key)
		}
		order := lsm.Order(len(stored), func(i int) *lsm.Key { return &stored[i] })
		for n, i := range order {
			if (n == 0 || stored[i] != stored[order[n-1]]) && !yield(keys[i], stored[i]) {
				return
			}
		}
	}
}

// EachFact calls found for every position with a win, in the order of the packed keys.
func (t FactTables) EachFact(found func(board.Key, []proof.Win)) {
	if t.hasOldFacts {
		eachOldFact(t.Tx, found)
		return
	}
	t.eachStored(func(r *lsm.Record) {
		key, wins, err := decodeFact(r)
		if t.fail(err); err == nil {
			found(key, wins)
		}
	})
}

// eachStored shows the record of every position with a win, until the transaction fails.
func (t FactTables) eachStored(found func(*lsm.Record)) {
	if count := board.Counter(t.Passing); t.openTree() {
		t.fail(t.tree.Scan(lsm.Key{}, func(r *lsm.Record) bool {
			if len(r.Value) > 0 {
				count()
				found(r)
			}
			return t.Err() == nil
		}))
	}
}

// AtMost is no less than the number of positions with a win, and seldom twice that. It reads none of them.
func (t FactTables) AtMost() board.Positions {
	if !t.openTree() {
		return 0
	}
	return board.Positions(t.tree.Records())
}

// PutWins replaces the wins of each position. A position may be given none.
func (t FactTables) PutWins(facts map[board.Key][]proof.Win) {
	if len(facts) > 0 && t.openTree() {
		t.tree.Grow(len(facts))
		for key, wins := range facts {
			t.tree.Put(lsm.Record{Key: treeKey(key), Value: encodeWins(wins)})
		}
	}
	fitLogToFile(t.Tx)
}

// An Edge says that Move from Parent, and then a defence, leads to Child. The winner is to move in both.
type Edge struct {
	Child, Parent board.Key
	Move          board.Move
}

// PutEdges adds the edges that are new.
func (t FactTables) PutEdges(edges []Edge) {
	if len(edges) > 0 && t.openTree() {
		// The wins of as many positions usually follow.
		t.tree.Grow(2 * len(edges))
		for _, edge := range edges {
			t.tree.Put(edgeRecord(edge))
		}
	}
}

// EdgesTo lists the edges that lead to any of the positions.
func (t FactTables) EdgesTo(children ...board.Key) (edges []Edge) {
	for child, stored := range inTreeOrder(children) {
		var err error
		edges, err = appendEdges(edges, child, t.edgeSet(stored))
		t.fail(err)
	}
	if t.err != nil {
		return nil
	}
	return edges
}

func (t FactTables) edgeSet(child lsm.Key) lsm.Set {
	if !t.openTree() {
		return nil
	}
	set, err := t.tree.Set(child)
	t.fail(err)
	return set
}

// IsTransposition reports whether more than one edge leads to a position.
func (t FactTables) IsTransposition(child board.Key) bool {
	set := t.edgeSet(treeKey(child))
	if len(set) > 0 {
		_, set = set.Cut()
	}
	return len(set) > 0
}

// PutSource records on whose word a position has a claimed or assumed win of its own.
func (t FactTables) PutSource(key board.Key, trust proof.Trust, source string) {
	t.exec("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", packed(key), trust, source)
}

// DeleteSource undoes PutSource.
func (t FactTables) DeleteSource(key board.Key, trust proof.Trust) {
	t.exec("DELETE FROM sources WHERE position = ? AND trust = ?", packed(key), trust)
}

// HasSources reports whether anything in the file rests on someone's word.
func (t FactTables) HasSources() bool { return t.exists("SELECT 1 FROM sources") }

// Source says on whose word a position has a claimed or assumed win of its own, or is empty.
func (t FactTables) Source(key board.Key, trust proof.Trust) (source string) {
	t.row("SELECT source FROM sources WHERE position = ? AND trust = ?", params{packed(key), trust}, &source)
	return source
}
