package db

import (
	"context"
	"database/sql"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/lsm"
)

// movesOldFacts is the migration before which wins and edges were rows of the tables facts and edges.
// It is one transaction from schema 8, so an earlier release still opens a file whose upgrade was cut short. There is no 9.
const movesOldFacts = 10

// moveOldFacts leaves out the rows whose keys name no position, which no look-up could reach. Unreadable wins are
// moved as they are, for a check to find.
func moveOldFacts(ctx context.Context, transaction *sql.Tx) error {
	t := &Tx{connection: transaction, ctx: ctx, cache: &lsm.Cache{}}
	t.exec("CREATE TABLE IF NOT EXISTS blocks (id INTEGER PRIMARY KEY, content BLOB NOT NULL) STRICT")
	if t.openTree() && (t.exists("SELECT 1 FROM facts") || t.exists("SELECT 1 FROM edges")) {
		t.fail(t.tree.Replace(func(add func(*lsm.Record) error) error {
			eachOldRecord(t, func(r *lsm.Record) { t.fail(add(r)) })
			return t.Err()
		}))
	}
	t.exec("DROP TABLE facts")
	t.exec("DROP TABLE edges")
	return t.Err()
}

func eachOldRecord(t *Tx, found func(*lsm.Record)) {
	var position, wins, parent []byte
	var move board.Move
	var gathered lsm.Record
	t.rows("SELECT position, wins, NULL, 0 FROM facts UNION ALL SELECT child, NULL, parent, move FROM edges ORDER BY 1", nil, func() {
		key, err := board.Unpack(position)
		if err != nil {
			return
		}
		row := lsm.Record{Key: treeKey(key), Value: wins}
		if parentKey, err := board.Unpack(parent); err == nil {
			row = edgeRecord(Edge{Child: key, Parent: parentKey, Move: move})
		}
		if row.Key == gathered.Key {
			gathered.Absorb(&row)
			return
		}
		found(&gathered)
		gathered = row
	}, &position, &wins, &parent, &move)
	found(&gathered)
}

// eachOldFact reads someone else's file, which is not migrated.
func eachOldFact(t *Tx, found func(board.Key, []proof.Win)) {
	var key board.Key
	var wins []proof.Win
	t.rows("SELECT position, wins FROM facts", nil, func() { found(key, wins) }, keyColumn(&key), column[[]byte](func(stored []byte) (err error) {
		wins, err = decodeWins(stored)
		return err
	}))
}
