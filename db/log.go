package db

import (
	"fmt"
	"math/bits"
)

// The pages that the log may hold before they are copied into the file. The least is about SQLite's own setting.
const leastLogPages, mostLogPages = 1 << 10, 1 << 16

// fitLogToFile lets the log grow to at most half of the file. In a large file each new fact changes a page of its own,
// and a log of fixed size would be copied and flushed after every proof.
func (t *Tx) fitLogToFile() {
	var pages uint64
	if t.row("PRAGMA page_count", nil, &pages) && pages >= 4*leastLogPages {
		// Powers of two keep the prepared statements few.
		t.exec(fmt.Sprint("PRAGMA wal_autocheckpoint = ", min(1<<(bits.Len64(pages)-2), mostLogPages)))
	}
}
