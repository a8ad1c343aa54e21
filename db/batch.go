package db

import (
	"bytes"
	"slices"
	"strings"

	"lastpiece/board"
)

// batchSizes are the numbers of rows that one statement handles. Few sizes keep the prepared statements few.
var batchSizes = [...]int{128, 16, 4, 1}

// inBatches runs a statement for all values, with its "%s" standing for row once for each row of a batch.
func inBatches(statement, row string, values params, run func(statement string, values params)) {
	width := strings.Count(row, "?")
	for _, size := range batchSizes {
		if len(values) < size*width {
			continue
		}
		sized := strings.Replace(statement, "%s", strings.Repeat(row+",", size-1)+row, 1)
		for ; len(values) >= size*width; values = values[size*width:] {
			run(sized, values[:size*width])
		}
	}
}

// rowsAt is rows for a query whose "%s" comes before a table that is joined on column1, the position. A list after IN
// would be copied into a temporary index at each call.
func (t *Tx) rowsAt(query string, keys []board.Key, found func(), columns ...any) {
	if len(keys) == 0 || t.Err() != nil {
		return
	}
	sorted := make([][]byte, len(keys))
	for i, key := range keys {
		sorted[i] = packed(key)
	}
	slices.SortFunc(sorted, bytes.Compare)
	values := make(params, 0, len(keys))
	for _, key := range slices.CompactFunc(sorted, bytes.Equal) {
		values = append(values, key)
	}
	inBatches(strings.Replace(query, "%s", "(VALUES %s) CROSS JOIN", 1), "(?)", values, func(query string, values params) { t.rows(query, values, found, columns...) })
}

// insert writes rows, each of which starts with a packed key. In the order of their keys they go in three times as fast.
func (t *Tx) insert(statement string, rows []params) {
	if len(rows) == 0 || t.Err() != nil {
		return
	}
	slices.SortFunc(rows, func(a, b params) int { return bytes.Compare(a[0].([]byte), b[0].([]byte)) })
	row := "(" + strings.Repeat("?,", len(rows[0])-1) + "?)"
	inBatches(statement, row, slices.Concat(rows...), func(statement string, values params) { t.exec(statement, values...) })
}
