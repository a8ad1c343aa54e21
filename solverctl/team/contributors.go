package team

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/solution"
)

// ErrNoContributor is returned by Revoke for a name that never had a token.
var ErrNoContributor = errors.New("nobody of that name has a token")

const maxContributorName = 60

// A Credit is what one person's machines have done.
type Credit struct {
	Name string
	// Nodes is on the workers' own word, within the budget of each accepted result.
	Nodes              proof.Nodes
	Accepted, Rejected int64
	Revoked            bool
}

// Invite makes the token with which a person's workers join, in place of any earlier one. Only its hash is stored.
func (w *Host) Invite(ctx context.Context, name string) (token string, err error) {
	name = strings.TrimSpace(name)
	unprintable := !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) })
	if name == "" || unprintable || utf8.RuneCountInString(name) > maxContributorName {
		return "", fmt.Errorf("%w: give one line of 1 to %d characters", solution.ErrBadName, maxContributorName)
	}
	token = rand.Text()
	err = w.Facts.DB.Update(ctx, func(tx *db.Tx) error {
		tx.Team().PutToken(name, tokenHash(token))
		return nil
	})
	if err != nil {
		return "", err
	}
	return token, w.Facts.DB.Sync(context.WithoutCancel(ctx))
}

// tokenHash needs no salt and no slow hash: a token is 128 random bits.
func tokenHash(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// Revoke ends a person's token, in a running server too. Their proofs and their credit stay.
func (w *Host) Revoke(ctx context.Context, name string) error {
	err := w.Facts.DB.Update(ctx, func(tx *db.Tx) error {
		if !tx.Team().RevokeToken(strings.TrimSpace(name)) {
			return fmt.Errorf("%q: %w", name, ErrNoContributor)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.Facts.DB.Sync(context.WithoutCancel(ctx))
}

// Credits lists everyone who has been invited, the most nodes first.
func (w *Host) Credits(ctx context.Context) (credits []Credit, err error) {
	err = w.Facts.DB.View(ctx, func(tx *db.Tx) error {
		for _, c := range tx.Team().Contributors() {
			credits = append(credits, Credit{Name: c.Name, Nodes: c.Nodes, Accepted: c.Accepted, Rejected: c.Rejected, Revoked: c.Revoked})
		}
		return nil
	})
	return credits, err
}
