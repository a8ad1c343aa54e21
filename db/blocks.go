package db

import "lastpiece/db/lsm"

// blocks keeps the tree of wins and edges in the table of that name. It implements lsm.Blobs.
type blocks struct{ *Tx }

func (t blocks) Read(first lsm.ID, count int) ([][]byte, error) {
	contents := make([][]byte, count)
	var id lsm.ID
	var content []byte
	// Scanning into a []byte would copy what the driver has copied already.
	into := column[[]byte](func(stored []byte) error {
		content = stored
		return nil
	})
	if count == 1 {
		t.rows("SELECT content FROM blocks WHERE id = ?", params{int64(first)}, func() { contents[0] = content }, into)
		return contents, t.err
	}
	t.rows("SELECT id, content FROM blocks WHERE id >= ? AND id < ?", params{int64(first), int64(first) + int64(count)}, func() {
		// In someone else's file the column may have any type and collation.
		if id >= first && id-first < lsm.ID(count) {
			contents[id-first] = content
		}
	}, (*int64)(&id), into)
	return contents, t.err
}

func (t blocks) Unused() (id lsm.ID, _ error) {
	t.row("SELECT coalesce(max(id) + 1, 0) FROM blocks", nil, (*int64)(&id))
	return id, t.err
}

func (t blocks) Write(first lsm.ID, contents [][]byte) error {
	values := make(params, 0, 2*len(contents))
	for i, content := range contents {
		values = append(values, int64(first)+int64(i), content)
	}
	inBatches("INSERT OR REPLACE INTO blocks VALUES %s", "(?,?)", values, func(statement string, values params) { t.exec(statement, values...) })
	return t.err
}

func (t blocks) Delete(first lsm.ID, count int) error {
	t.exec("DELETE FROM blocks WHERE id >= ? AND id < ?", int64(first), int64(first)+int64(count))
	return t.err
}
