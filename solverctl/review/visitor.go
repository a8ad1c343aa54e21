package review

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

var (
	// ErrNoRoom is returned by RequestAs when the queue, or the list of solutions, is as long as visitors may make it.
	ErrNoRoom = errors.New("there is no room for the request")
	// ErrNotTheirs is returned by WithdrawAs for a request that someone else made.
	ErrNotTheirs = errors.New("only the visitor who made a request can withdraw it")
)

// A Visitor is the name of someone without an account. It signs their requests.
type Visitor string

// VisitorsTag marks a solution that a visitor started. Serve gives it what is requested, and no open-ended effort.
const VisitorsTag = "visitor"

// The loop surveys every request at each turn, and each look-up reads every solution. The owner has no such limits.
const (
	// MostRequests is the longest queue that visitors may make.
	MostRequests = 200
	// MostSolutions is how many solutions a file may hold before visitors can start no more.
	MostSolutions = 1000
)

// RequestAs is RequestAnalysis for a visitor.
func (w *Service) RequestAs(ctx context.Context, visitor Visitor, target solution.Target) (request record.Request, err error) {
	err = w.Facts.Write(ctx, func(l *facts.Ledger) error {
		requests, solutions := len(l.Tx.Requests().All()), len(l.Tx.Solutions().All())
		request, err = addRequest(l, target, string(visitor))
		switch {
		case err != nil:
			return err
		case requests >= MostRequests && len(l.Tx.Requests().All()) > requests:
			return fmt.Errorf("%w: %d are queued already", ErrNoRoom, requests)
		case solutions >= MostSolutions && len(l.Tx.Solutions().All()) > solutions:
			return fmt.Errorf("%w: it would start a solution, and there are %d already", ErrNoRoom, solutions)
		case len(l.Tx.Solutions().All()) > solutions:
			started, _ := solution.WithID(l, request.Solution)
			started.Tags = []string{VisitorsTag}
			l.Tx.Solutions().UpdateSolution(started)
		}
		return nil
	})
	return request, err
}

// WithdrawAs is WithdrawRequest for a visitor, who may withdraw only their own.
func (w *Service) WithdrawAs(ctx context.Context, visitor Visitor, id record.RequestID) error {
	return w.Facts.DB.Update(ctx, func(tx *db.Tx) error {
		queue := tx.Requests().All()
		i := slices.IndexFunc(queue, func(r record.Request) bool { return r.ID == id })
		switch {
		case i < 0:
			return fmt.Errorf("%w: %d", ErrNoRequest, id)
		case queue[i].Author != string(visitor):
			return ErrNotTheirs
		}
		tx.Requests().WithdrawRequest(id)
		return nil
	})
}
