package db

import (
	"time"

	"lastpiece/board/proof"
)

// A Contributor is a person who lends machines, with what their results have come to.
type Contributor struct {
	Name               string
	Revoked            bool
	Nodes              proof.Nodes
	Accepted, Rejected int64
}

// PutToken gives a person a token, by its hash, in place of any earlier one. Their credit stays.
func (t TeamTables) PutToken(name string, hash []byte) {
	t.exec(`INSERT INTO contributors (name, token_hash) VALUES (?, ?)
		ON CONFLICT (name) DO UPDATE SET token_hash = excluded.token_hash, revoked = 0`, name, hash)
}

// RevokeToken ends a person's token, and reports whether the name is known.
func (t TeamTables) RevokeToken(name string) bool {
	return t.exec("UPDATE contributors SET revoked = 1 WHERE name = ?", name) > 0
}

// TokenHolder finds the person whose token has that hash and is not revoked.
func (t TeamTables) TokenHolder(hash []byte) (name string, found bool) {
	found = t.row("SELECT name FROM contributors WHERE token_hash = ? AND NOT revoked", params{hash}, &name)
	return name, found
}

// AddCredit adds the nodes and the counts of results to those that the person has.
func (t TeamTables) AddCredit(more Contributor) {
	t.exec("UPDATE contributors SET nodes = nodes + ?, accepted = accepted + ?, rejected = rejected + ? WHERE name = ?",
		more.Nodes, more.Accepted, more.Rejected, more.Name)
}

// Contributors lists everyone who has had a token, the most nodes first.
func (t TeamTables) Contributors() (contributors []Contributor) {
	var c Contributor
	t.rows("SELECT name, revoked, nodes, accepted, rejected FROM contributors ORDER BY nodes DESC, name", nil,
		func() { contributors = append(contributors, c) }, &c.Name, &c.Revoked, &c.Nodes, &c.Accepted, &c.Rejected)
	return contributors
}

// HasReceipt reports whether a person's worker has answered the lease granted at that time, or a later one.
func (t TeamTables) HasReceipt(name, worker string, granted time.Time) bool {
	return t.exists("SELECT 1 FROM receipts WHERE name = ? AND worker = ? AND granted >= ?", name, worker, granted.UnixNano())
}

// AddReceipt notes that a lease has been answered, and reports whether that is news.
func (t TeamTables) AddReceipt(name, worker string, granted time.Time) bool {
	return t.exec("INSERT INTO receipts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET granted = excluded.granted WHERE excluded.granted > granted",
		name, worker, granted.UnixNano()) > 0
}

// DeleteReceipts forgets the workers whose last answered lease is older than a time.
func (t TeamTables) DeleteReceipts(before time.Time) {
	t.exec("DELETE FROM receipts WHERE granted < ?", before.UnixNano())
}
