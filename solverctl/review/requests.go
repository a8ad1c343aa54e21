package review

import (
	"context"
	"errors"
	"fmt"

	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

var (
	// ErrNotOpen is returned by RequestAnalysis for a position that is proven or refuted.
	ErrNotOpen = errors.New("there is nothing left to analyse")
	// ErrNoRequest is returned for a request that is not in the queue.
	ErrNoRequest = errors.New("no such request is queued")
)

// RequestAnalysis puts an open position at the front of the work, or joins the request that is queued for it.
// It starts a solution when the target lies in none.
func (w *Service) RequestAnalysis(ctx context.Context, target solution.Target) (request record.Request, err error) {
	err = w.Facts.Write(ctx, func(l *facts.Ledger) error {
		request, err = addRequest(l, target, w.author())
		return err
	})
	return request, err
}

func addRequest(l *facts.Ledger, target solution.Target, author string) (record.Request, error) {
	sol, err := solution.OfOrNew(l, target)
	if err != nil {
		return record.Request{}, err
	}
	position := target.Line.End()
	if state := solution.ScopeIn(l, sol, target.Winner).Result(&position).State; state == solution.Proven || state == solution.Refuted {
		return record.Request{}, fmt.Errorf("the position is %s: %w", state, ErrNotOpen)
	}
	return l.Tx.Requests().AddRequest(record.Request{Solution: sol.ID, Line: target.Line, Winner: target.Winner, Author: author}), nil
}

// Requests lists the queued requests, the next first.
func (w *Service) Requests(ctx context.Context) (requests []record.Request, err error) {
	err = w.Facts.DB.View(ctx, func(tx *db.Tx) error {
		requests = tx.Requests().All()
		return nil
	})
	return requests, err
}

// PromoteRequest moves a request to the front.
func (w *Service) PromoteRequest(ctx context.Context, id record.RequestID) error {
	return w.changeRequest(ctx, id, db.RequestTables.PromoteRequest)
}

// WithdrawRequest takes a request out of the queue.
func (w *Service) WithdrawRequest(ctx context.Context, id record.RequestID) error {
	return w.changeRequest(ctx, id, db.RequestTables.WithdrawRequest)
}

func (w *Service) changeRequest(ctx context.Context, id record.RequestID, change func(db.RequestTables, record.RequestID) bool) error {
	return w.Facts.DB.Update(ctx, func(tx *db.Tx) error {
		if !change(tx.Requests(), id) {
			return fmt.Errorf("%w: %d", ErrNoRequest, id)
		}
		return nil
	})
}
