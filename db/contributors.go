package db

// A Contributor is a person who lends machines, with what their results have come to.
type Contributor struct {
	Name               string
	Revoked            bool
	Nodes              Nodes
	Accepted, Rejected int64
}

// PutToken gives a person a token, by its hash, in place of any earlier one. Their credit stays.
func (t *Tx) PutToken(name string, hash []byte) {
	t.exec(`INSERT INTO contributors (name, token_hash) VALUES (?, ?)
		ON CONFLICT (name) DO UPDATE SET token_hash = excluded.token_hash, revoked = 0`, name, hash)
}

// RevokeToken ends a person's token, and reports whether the name is known.
func (t *Tx) RevokeToken(name string) bool {
	return t.exec("UPDATE contributors SET revoked = 1 WHERE name = ?", name) > 0
}

// TokenHolder finds the person whose token has that hash and is not revoked.
func (t *Tx) TokenHolder(hash []byte) (name string, found bool) {
	found = t.row("SELECT name FROM contributors WHERE token_hash = ? AND NOT revoked", params{hash}, &name)
	return name, found
}

// AddCredit adds the nodes and the counts of results to those that the person has.
func (t *Tx) AddCredit(more Contributor) {
	t.exec("UPDATE contributors SET nodes = nodes + ?, accepted = accepted + ?, rejected = rejected + ? WHERE name = ?",
		more.Nodes, more.Accepted, more.Rejected, more.Name)
}

// Contributors lists everyone who has had a token, the most nodes first.
func (t *Tx) Contributors() (contributors []Contributor) {
	var c Contributor
	t.rows("SELECT name, revoked, nodes, accepted, rejected FROM contributors ORDER BY nodes DESC, name", nil,
		func() { contributors = append(contributors, c) }, &c.Name, &c.Revoked, &c.Nodes, &c.Accepted, &c.Rejected)
	return contributors
}
