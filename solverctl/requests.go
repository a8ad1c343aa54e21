package solverctl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lastpiece/db"
)

var (
	// ErrNotOpen is returned by RequestAnalysis for a position that is proven or refuted.
	ErrNotOpen = errors.New("there is nothing left to analyse")
	// ErrNoRequest is returned for a request that is not in the queue.
	ErrNoRequest = errors.New("no such request is queued")
)

// RequestAnalysis puts an open position at the front of the work, or joins the request that is queued for it.
// It starts a solution when the target lies in none.
func (w *Workbench) RequestAnalysis(ctx context.Context, target Target) (request Request, err error) {
	err = w.write(ctx, func(l *ledger) error {
		request, err = l.addRequest(target, w.author())
		return err
	})
	return request, err
}

func (l *ledger) addRequest(target Target, author string) (Request, error) {
	solution, err := l.solutionFor(target)
	if err != nil {
		return Request{}, err
	}
	position := target.Line.End()
	if state := l.scopeIn(solution, target.Winner).result(&position).State; state == Proven || state == Refuted {
		return Request{}, fmt.Errorf("the position is %s: %w", state, ErrNotOpen)
	}
	return l.tx.AddRequest(Request{Solution: solution.ID, Line: target.Line, Winner: target.Winner, Author: author}), nil
}

// Requests lists the queued requests, the next first.
func (w *Workbench) Requests(ctx context.Context) (requests []Request, err error) {
	err = w.store.View(ctx, func(tx *db.Tx) error {
		requests = tx.Requests()
		return nil
	})
	return requests, err
}

// PromoteRequest moves a request to the front.
func (w *Workbench) PromoteRequest(ctx context.Context, id RequestID) error {
	return w.changeRequest(ctx, id, (*db.Tx).PromoteRequest)
}

// WithdrawRequest takes a request out of the queue.
func (w *Workbench) WithdrawRequest(ctx context.Context, id RequestID) error {
	return w.changeRequest(ctx, id, (*db.Tx).WithdrawRequest)
}

func (w *Workbench) changeRequest(ctx context.Context, id RequestID, change func(*db.Tx, RequestID) bool) error {
	return w.store.Update(ctx, func(tx *db.Tx) error {
		if !change(tx, id) {
			return fmt.Errorf("%w: %d", ErrNoRequest, id)
		}
		return nil
	})
}

// A RequestProgress says how far the answer to a request is.
type RequestProgress struct {
	Request
	// Searched is the share of its budget that the prover has spent, from 0 to 1. The engine may take longer.
	Searched float64
}

func (r *run) requestInHand() RequestProgress {
	at := slices.IndexFunc(r.goals, (*goal).isRequest)
	if at < 0 {
		return RequestProgress{}
	}
	g := r.goals[at]
	return RequestProgress{g.request, min(1, float64(g.spent)/float64(r.pace.requestBudget(g.request.Step)))}
}

func (s *search) standing() string {
	report := s.latest.Load()
	if report == nil {
		return ""
	}
	return fmt.Sprintf("depth %d, %s %s", report.Depth, s.position.SAN(report.Move), report.Score)
}

// finishRequests ends the requests that are settled, or have had their budget and the engine's answer.
func (r *run) finishRequests(tx *db.Tx) {
	r.goals = slices.DeleteFunc(r.goals, func(g *goal) bool {
		if !g.isRequest() {
			return false
		}
		if g.root.status == statusOpen && (g.spent < r.pace.requestBudget(g.request.Step) || r.isRunning(g.root, consulting)) {
			return false
		}
		r.report.log(Detail, g.root.line, "analysed as requested, step %d", g.request.Step)
		r.abandon(tx, g.root)
		tx.FinishRequest(g.request.ID)
		return true
	})
}
