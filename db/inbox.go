package db

// InboxStamp describes a file of an inbox as it was when it was last imported, or is empty.
func (t *Tx) InboxStamp(path string) (stamp string) {
	t.row("SELECT stamp FROM inbox WHERE path = ?", params{path}, &stamp)
	return stamp
}

// PutInboxStamp records that a file has been imported.
func (t *Tx) PutInboxStamp(path, stamp string) {
	t.exec("INSERT OR REPLACE INTO inbox VALUES (?, ?)", path, stamp)
}
