package solverctl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lastpiece/db"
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
func (w *Workbench) RequestAs(ctx context.Context, visitor Visitor, target Target) (request Request, err error) {
	err = w.write(ctx, func(l *ledger) error {
		requests, solutions := len(l.tx.Requests()), len(l.tx.Solutions())
		request, err = l.addRequest(target, string(visitor))
		switch {
		case err != nil:
			return err
		case requests >= MostRequests && len(l.tx.Requests()) > requests:
			return fmt.Errorf("%w: %d are queued already", ErrNoRoom, requests)
		case solutions >= MostSolutions && len(l.tx.Solutions()) > solutions:
			return fmt.Errorf("%w: it would start a solution, and there are %d already", ErrNoRoom, solutions)
		case len(l.tx.Solutions()) > solutions:
			started, _ := l.solutionWithID(request.Solution)
			started.Tags = []string{VisitorsTag}
			l.tx.UpdateSolution(started)
		}
		return nil
	})
	return request, err
}

// WithdrawAs is WithdrawRequest for a visitor, who may withdraw only their own.
func (w *Workbench) WithdrawAs(ctx context.Context, visitor Visitor, id RequestID) error {
	return w.store.Update(ctx, func(tx *db.Tx) error {
		queue := tx.Requests()
		i := slices.IndexFunc(queue, func(r Request) bool { return r.ID == id })
		switch {
		case i < 0:
			return fmt.Errorf("%w: %d", ErrNoRequest, id)
		case queue[i].Author != string(visitor):
			return ErrNotTheirs
		}
		tx.WithdrawRequest(id)
		return nil
	})
}
