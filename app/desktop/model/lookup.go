package model

import (
	"context"
	"time"

	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/solution"
)

const (
	// graceTime is how long the last position's table may stay up. Clearing it at once would flicker on every step.
	graceTime = 80 * time.Millisecond
	// recountTime spaces out the counting of sizes during a run, which changes them all the time.
	recountTime = 3 * time.Second
	// maxWaiting bounds how far a held key can run ahead of the board.
	maxWaiting = 16
)

// A lookup is what the store says of the cursor's position.
type lookup struct {
	Subject string
	View    solution.View
	// Analysis is for both sides, and has no estimates.
	Analysis analysis.Analysis
	// Estimates are the search's, for the cursor's side.
	Estimates openwork.Estimates
	// Before is the view one move earlier, when that move was the winner's.
	Before solution.View
	// Overdue is set when the view is of an earlier position and should no longer be shown.
	Overdue bool
	// Waiting holds commands that need the view.
	Waiting []func(solution.View)

	Views, counts  Loader
	countedSubject string
	countedAt      time.Time
	recountDue     bool
}

// View is false until the store has answered for the cursor's position.
func (n *Navigator) View() (solution.View, bool) {
	if n.Lookup.Subject != TargetID(n.Cursor.Target()) {
		return solution.View{}, false
	}
	return n.Lookup.View, true
}

// Rows are those of the moves table, in its order.
func (n *Navigator) Rows() []Row {
	view, _ := n.View()
	found := n.Lookup.Analysis
	return n.Order.Sorted(view, found.With(n.m.Verdicts.estimates[found.Position]), n.m.Guide.OnBoard())
}

// WithView runs a command as soon as the position is known, after those that wait already.
func (n *Navigator) WithView(command func(solution.View)) {
	if len(n.Lookup.Waiting) < maxWaiting {
		n.Lookup.Waiting = append(n.Lookup.Waiting, command)
	}
	n.runWaiting()
}

func (n *Navigator) runWaiting() {
	for len(n.Lookup.Waiting) > 0 {
		view, known := n.View()
		if !known || n.m.Guide.awaited {
			return
		}
		command := n.Lookup.Waiting[0]
		n.Lookup.Waiting = n.Lookup.Waiting[1:]
		command(view)
	}
}

func (n *Navigator) look() {
	c := n.Cursor
	target, subject := c.Target(), TargetID(c.Target())
	type views struct {
		here, before solution.View
		found        analysis.Analysis
		estimates    openwork.Estimates
	}
	parent, look := c.At(c.Ply-1).Target(), n.m.Shipped.Looker()
	// A step forward has just seen the position before, whose many moves make it the dearer of the two to read.
	last, stepped := n.Lookup.View, n.Lookup.Subject == TargetID(parent)
	Load(n.m.File, &n.Lookup.Views, subject, func(ctx context.Context, bench *solverctl.Workbench) (seen views, err error) {
		switch {
		case c.Ply == 0 || c.WinnerToMove():
		case stepped:
			seen.before = last
		default:
			if seen.before, err = look(ctx, bench, parent); err != nil {
				return seen, err
			}
		}
		if seen.found, err = bench.Analyser.Look(ctx, c.Position()); err != nil {
			return seen, err
		}
		if seen.estimates, err = bench.OpenWork.Estimates(ctx, target); err != nil {
			return seen, err
		}
		seen.here, err = look(ctx, bench, target)
		return seen, err
	}, func(seen views) {
		if free := !n.Cursor.InSolution() && !n.Cursor.winnerChosen; free && seen.found.Wins(c.Winner.Other()) {
			// On a free board the winner is the side that is proven to win.
			n.Cursor.Winner = c.Winner.Other()
			n.expectView()
			n.ask()
			return
		}
		n.Lookup.Analysis, n.Lookup.Estimates = seen.found, seen.estimates
		n.Lookup.Subject, n.Lookup.View, n.Lookup.Before, n.Lookup.Overdue = subject, seen.here, seen.before, false
		n.Changed.Fire()
		n.count(target)
		n.runWaiting()
	})
}

// expectView clears the panels if the store is slow to answer.
func (n *Navigator) expectView() {
	subject := TargetID(n.Cursor.Target())
	n.m.File.Session.after(graceTime, func() {
		if _, known := n.View(); !known && subject == TargetID(n.Cursor.Target()) {
			n.Lookup.Overdue = true
			n.Changed.Fire()
		}
	})
}

// count has the sizes in the table brought up to date.
func (n *Navigator) count(target solution.Target) {
	subject := TargetID(target)
	if wait := recountTime - time.Since(n.Lookup.countedAt); wait > 0 && n.m.Runs.Current != nil && subject == n.Lookup.countedSubject {
		if !n.Lookup.recountDue {
			n.Lookup.recountDue = true
			n.m.File.Session.after(wait, func() {
				n.Lookup.recountDue = false
				n.count(n.Cursor.Target())
			})
		}
		return
	}
	n.Lookup.countedSubject, n.Lookup.countedAt = subject, time.Now()
	Load(n.m.File, &n.Lookup.counts, subject, func(ctx context.Context, bench *solverctl.Workbench) (bool, error) {
		return bench.Solutions.Count(ctx, target)
	}, func(changed bool) {
		n.Lookup.countedAt = time.Now()
		if changed {
			n.m.File.Reload()
		}
	})
}
