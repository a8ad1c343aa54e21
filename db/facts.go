package db

import (
	"database/sql"

	"lastpiece/board"
	"lastpiece/board/proof"
)

func winsColumn(wins *[]proof.Win) sql.Scanner {
	return column[[]byte](func(stored []byte) (err error) {
		*wins, err = decodeWins(stored)
		return err
	})
}

// Wins are those of the side to move, in the order in which they were put.
func (t FactTables) Wins(key board.Key) (wins []proof.Win) {
	t.row("SELECT wins FROM facts WHERE position = ?", params{packed(key)}, winsColumn(&wins))
	return wins
}

// WinsAt is Wins for many positions, at a fraction of the cost. It calls found for those that have any.
func (t FactTables) WinsAt(keys []board.Key, found func(board.Key, []proof.Win)) {
	var key board.Key
	var wins []proof.Win
	t.rowsAt("SELECT position, wins FROM %s facts ON position = column1", keys,
		func() { found(key, wins) }, keyColumn(&key), winsColumn(&wins))
}

// EachFact calls found for every position with a win.
func (t FactTables) EachFact(found func(board.Key, []proof.Win)) {
	var key board.Key
	var wins []proof.Win
	t.rows("SELECT position, wins FROM facts", nil, func() { found(key, wins) }, keyColumn(&key), winsColumn(&wins))
}

// PutWins replaces the wins of each position. A position that is given none loses its row.
func (t FactTables) PutWins(facts map[board.Key][]proof.Win) {
	rows := make([]params, 0, len(facts))
	for key, wins := range facts {
		if len(wins) == 0 {
			t.exec("DELETE FROM facts WHERE position = ?", packed(key))
			continue
		}
		rows = append(rows, params{packed(key), encodeWins(wins)})
	}
	t.insert("INSERT INTO facts VALUES %s ON CONFLICT DO UPDATE SET wins = excluded.wins", rows)
	fitLogToFile(t.Tx)
}

// An Edge says that Move from Parent, and then a defence, leads to Child. The winner is to move in both.
type Edge struct {
	Child, Parent board.Key
	Move          board.Move
}

// PutEdges adds the edges that are new.
func (t FactTables) PutEdges(edges []Edge) {
	rows := make([]params, len(edges))
	for i, edge := range edges {
		rows[i] = params{packed(edge.Child), packed(edge.Parent), int64(edge.Move)}
	}
	t.insert("INSERT OR IGNORE INTO edges VALUES %s", rows)
}

// EdgesTo lists the edges that lead to any of the positions.
func (t FactTables) EdgesTo(children ...board.Key) (edges []Edge) {
	var edge Edge
	t.rowsAt("SELECT child, parent, move FROM %s edges ON child = column1", children,
		func() { edges = append(edges, edge) }, keyColumn(&edge.Child), keyColumn(&edge.Parent), &edge.Move)
	return edges
}

// IsTransposition reports whether more than one edge leads to a position.
func (t FactTables) IsTransposition(child board.Key) bool {
	return t.row("SELECT 1 FROM edges WHERE child = ? LIMIT 1 OFFSET 1", params{packed(child)}, new(int))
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
