// Package search is the solver above the prover. It keeps a tree of the open positions, and decides which to search
// next, here or on a worker. Read loop.go first; job/budgets.go has its budgets.
package search

import (
	"context"
	"errors"
	"time"

	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/job"
)

// Loop is the solver. Each turn it brings the tree of open positions in line with the facts and the decisions
// (survey.go), gives the idle threads the most urgent searches (schedule.go), and waits for one of them (task.go).
// Searches store what they find themselves, so the loop can be stopped or killed at any point and lose only a slice.
func (r *run) Loop(ctx context.Context) (err error) {
	ticker := time.NewTicker(job.PollInterval)
	defer ticker.Stop()
	defer func() {
		err = errors.Join(deadline.UnlessCutShort(ctx, err), deadline.UnlessCutShort(ctx, r.stop(ctx)))
	}()

	for news := true; ctx.Err() == nil; {
		if news {
			if err := r.surveyor.survey(ctx); err != nil {
				return err
			}
			if err := r.dispatcher.startWork(ctx); err != nil {
				return err
			}
			if len(r.running) == 0 && !r.dispatcher.awaitsWorkers() {
				if len(r.surveyor.untried) > 0 {
					continue
				}
				// Everything is closed, refuted or skipped.
				return nil
			}
		}
		select {
		case s := <-r.finished:
			news, err = true, r.learnAll(s)
		case <-ticker.C:
			r.report.Progress(r.snapshot())
			news, err = r.othersHaveWritten(ctx)
			news = news || r.dispatcher.hasIdleWorkers()
		case <-ctx.Done():
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// learnAll also takes in the other searches that have finished, so that many workers do not cost a survey each.
func (r *run) learnAll(s *search) error {
	for {
		if err := r.learn(s); err != nil {
			return err
		}
		select {
		case s = <-r.finished:
		default:
			return nil
		}
	}
}

// stop ends the searches, and saves where the work stands.
func (r *run) stop(ctx context.Context) (err error) {
	r.interrupt(func(*search) bool { return true })
	for len(r.running) > 0 {
		err = errors.Join(err, r.learn(<-r.finished))
	}
	if err != nil || ctx.Err() == nil {
		return err
	}
	return r.surveyor.survey(ctx)
}
