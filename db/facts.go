package db

import (
	"database/sql"

	"lastpiece/board"
)

func winsColumn(wins *[]Win) sql.Scanner {
	return column[[]byte](func(stored []byte) (err error) {
		*wins, err = decodeWins(stored)
		return err
	})
}

// Wins are those of the side to move, in the order in which they were put.
func (t *Tx) Wins(key board.Key) (wins []Win) {
	t.row("SELECT wins FROM facts WHERE position = ?", params{packed(key)}, winsColumn(&wins))
	return wins
}

// WinsAt is Wins for many positions, at a fraction of the cost. It calls found for those that have any.
func (t *Tx) WinsAt(keys []board.Key, found func(board.Key, []Win)) {
	var key board.Key
	var wins []Win
	t.rowsAt("SELECT position, wins FROM %s facts ON position = column1", keys,
		func() { found(key, wins) }, keyColumn(&key), winsColumn(&wins))
}

// EachFact calls found for every position with a win.
func (t *Tx) EachFact(found func(board.Key, []Win)) {
	var key board.Key
	var wins []Win
	t.rows("SELECT position, wins FROM facts", nil, func() { found(key, wins) }, keyColumn(&key), winsColumn(&wins))
}

// PutWins replaces the wins of each position. A position that is given none loses its row.
func (t *Tx) PutWins(facts map[board.Key][]Win) {
	rows := make([]params, 0, len(facts))
	for key, wins := range facts {
		if len(wins) == 0 {
			t.exec("DELETE FROM facts WHERE position = ?", packed(key))
			continue
		}
		rows = append(rows, params{packed(key), encodeWins(wins)})
	}
	t.insert("INSERT INTO facts VALUES %s ON CONFLICT DO UPDATE SET wins = excluded.wins", rows)
	t.fitLogToFile()
}

// An Edge says that Move from Parent, and then a defence, leads to Child. The winner is to move in both.
type Edge struct {
	Child, Parent board.Key
	Move          board.Move
}

// PutEdges adds the edges that are new.
func (t *Tx) PutEdges(edges []Edge) {
	rows := make([]params, len(edges))
	for i, edge := range edges {
		rows[i] = params{packed(edge.Child), packed(edge.Parent), int64(edge.Move)}
	}
	t.insert("INSERT OR IGNORE INTO edges VALUES %s", rows)
}

// EdgesTo lists the edges that lead to any of the positions.
func (t *Tx) EdgesTo(children ...board.Key) (edges []Edge) {
	var edge Edge
	t.rowsAt("SELECT child, parent, move FROM %s edges ON child = column1", children,
		func() { edges = append(edges, edge) }, keyColumn(&edge.Child), keyColumn(&edge.Parent), &edge.Move)
	return edges
}

// IsTransposition reports whether more than one edge leads to a position.
func (t *Tx) IsTransposition(child board.Key) bool {
	return t.row("SELECT 1 FROM edges WHERE child = ? LIMIT 1 OFFSET 1", params{packed(child)}, new(int))
}

// PutSource records on whose word a position has a claimed or assumed win of its own.
func (t *Tx) PutSource(key board.Key, trust Trust, source string) {
	t.exec("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", packed(key), trust, source)
}

// DeleteSource undoes PutSource.
func (t *Tx) DeleteSource(key board.Key, trust Trust) {
	t.exec("DELETE FROM sources WHERE position = ? AND trust = ?", packed(key), trust)
}

// HasSources reports whether anything in the file rests on someone's word.
func (t *Tx) HasSources() bool { return t.exists("SELECT 1 FROM sources") }

// Source says on whose word a position has a claimed or assumed win of its own, or is empty.
func (t *Tx) Source(key board.Key, trust Trust) (source string) {
	t.row("SELECT source FROM sources WHERE position = ? AND trust = ?", params{packed(key), trust}, &source)
	return source
}
