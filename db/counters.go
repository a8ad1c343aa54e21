package db

// A Counter rises with each change of one kind, so that others can notice it cheaply.
type Counter string

const (
	// Extended counts the transactions that changed any win.
	Extended Counter = "extended"
	// Revised counts those that changed the proven wins of a position that already had one.
	Revised Counter = "revised"
	// Pinned counts the changes of pins and overrides.
	Pinned Counter = "pinned"
	// Steered counts decisions and changes of the requests.
	Steered Counter = "steered"
	// VisitorsPositions counts the positions that visitors' searches have stored since the last sweep.
	VisitorsPositions Counter = "visitors-positions"
)

// Count reads a counter.
func (t *Tx) Count(counter Counter) (value int64) {
	t.row("SELECT value FROM counters WHERE name = ?", params{counter}, &value)
	return value
}

// CountSteering rises with Pinned and with Steered.
func (t *Tx) CountSteering() (sum int64) {
	t.row("SELECT coalesce(sum(value), 0) FROM counters WHERE name IN (?, ?)", params{Pinned, Steered}, &sum)
	return sum
}

// Advance raises a counter.
func (t *Tx) Advance(counter Counter) { t.AdvanceBy(counter, 1) }

// AdvanceBy raises it by any amount.
func (t *Tx) AdvanceBy(counter Counter, amount int64) {
	t.exec("INSERT INTO counters VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = value + ?2", counter, amount)
}

// InboxStamp describes a file of an inbox as it was when it was last imported, or is empty.
func (t *Tx) InboxStamp(path string) (stamp string) {
	t.row("SELECT stamp FROM inbox WHERE path = ?", params{path}, &stamp)
	return stamp
}

// PutInboxStamp records that a file has been imported.
func (t *Tx) PutInboxStamp(path, stamp string) {
	t.exec("INSERT OR REPLACE INTO inbox VALUES (?, ?)", path, stamp)
}
