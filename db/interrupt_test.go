package db

import (
	"context"
	"errors"
	"testing"

	"lastpiece/board"
	"lastpiece/db/record"
)

func TestATransactionWhoseContextEndsStoresNothing(t *testing.T) {
	s := newStore(t)
	ctx, cancel := context.WithCancel(t.Context())
	err := s.Update(ctx, func(tx *Tx) error {
		tx.Solutions().AddSolution(record.Solution{Name: "stopped", Root: lineOf(t, "e3")})
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	update(t, s, func(tx *Tx) {
		if left := tx.Solutions().All(); len(left) != 0 {
			t.Errorf("stored %v", left)
		}
	})
}

func TestAListingEndsWithItsContext(t *testing.T) {
	s := newStore(t)
	update(t, s, func(tx *Tx) {
		for _, moves := range []string{"e3", "e4", "d3"} {
			tx.Search().PutWork(Work{Line: lineOf(t, moves), Winner: board.Black})
		}
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	listed := 0
	err := s.View(ctx, func(tx *Tx) error {
		tx.Search().EachWork(func(Work) { listed++; cancel() })
		return errors.New("a row is missing")
	})
	if listed != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("listed %d rows, and got %v", listed, err)
	}
}
