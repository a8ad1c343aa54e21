package db

import "time"

// HasReceipt reports whether a person's worker has answered the lease granted at that time, or a later one.
func (t *Tx) HasReceipt(name, worker string, granted time.Time) bool {
	return t.exists("SELECT 1 FROM receipts WHERE name = ? AND worker = ? AND granted >= ?", name, worker, granted.UnixNano())
}

// AddReceipt notes that a lease has been answered, and reports whether that is news.
func (t *Tx) AddReceipt(name, worker string, granted time.Time) bool {
	return t.exec("INSERT INTO receipts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET granted = excluded.granted WHERE excluded.granted > granted",
		name, worker, granted.UnixNano()) > 0
}

// DeleteReceipts forgets the workers whose last answered lease is older than a time.
func (t *Tx) DeleteReceipts(before time.Time) {
	t.exec("DELETE FROM receipts WHERE granted < ?", before.UnixNano())
}
