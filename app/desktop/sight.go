package desktop

import (
	"context"
	"time"

	"lastpiece/solverctl"
)

const (
	// graceTime is how long the last position's table may stay up. Clearing it at once would flicker on every step.
	graceTime = 80 * time.Millisecond
	// recountTime spaces out the counting of sizes during a run, which changes them all the time.
	recountTime = 3 * time.Second
	// maxWaiting bounds how far a held key can run ahead of the board.
	maxWaiting = 16
)

// A sight is what the store says of the cursor's position.
type sight struct {
	subject string
	view    solverctl.View
	// before is the view one move earlier, when that move was the winner's.
	before solverctl.View
	// overdue is set when the view is of an earlier position and should no longer be shown.
	overdue bool
	// waiting holds commands that need the view.
	waiting []func(solverctl.View)

	views, counts  feed
	countedSubject string
	countedAt      time.Time
	recountDue     bool
}

// view is false until the store has answered for the cursor's position.
func (w *window) view() (solverctl.View, bool) {
	if w.sight.subject != subjectOf(w.cursor.target()) {
		return solverctl.View{}, false
	}
	return w.sight.view, true
}

// withView runs a command as soon as the position is known, after those that wait already.
func (w *window) withView(command func(solverctl.View)) {
	if len(w.sight.waiting) < maxWaiting {
		w.sight.waiting = append(w.sight.waiting, command)
	}
	w.runWaiting()
}

func (w *window) runWaiting() {
	for len(w.sight.waiting) > 0 {
		view, known := w.view()
		if !known || w.guide.awaited {
			return
		}
		command := w.sight.waiting[0]
		w.sight.waiting = w.sight.waiting[1:]
		command(view)
	}
}

func (w *window) look() {
	c := w.cursor
	target, subject := c.target(), subjectOf(c.target())
	type views struct{ here, before solverctl.View }
	parent := c.at(c.ply - 1).target()
	// A step forward has just seen the position before, whose many moves make it the dearer of the two to read.
	last, stepped := w.sight.view, w.sight.subject == subjectOf(parent)
	load(w, &w.sight.views, subject, func(ctx context.Context, bench *solverctl.Workbench) (seen views, err error) {
		switch {
		case c.ply == 0 || c.winnerToMove():
		case stepped:
			seen.before = last
		default:
			if seen.before, err = bench.Look(ctx, parent); err != nil {
				return seen, err
			}
		}
		seen.here, err = bench.Look(ctx, target)
		return seen, err
	}, func(seen views) {
		w.sight.subject, w.sight.view, w.sight.before, w.sight.overdue = subject, seen.here, seen.before, false
		w.redraw()
		w.count(target)
		w.runWaiting()
	})
}

// expectView clears the panels if the store is slow to answer.
func (w *window) expectView() {
	s, subject := w.session, subjectOf(w.cursor.target())
	time.AfterFunc(graceTime, func() {
		s.tell(func() {
			if _, known := w.view(); !known && subject == subjectOf(w.cursor.target()) {
				w.sight.overdue = true
				w.redraw()
			}
		})
	})
}

// count has the sizes in the table brought up to date.
func (w *window) count(target solverctl.Target) {
	subject := subjectOf(target)
	if wait := recountTime - time.Since(w.sight.countedAt); wait > 0 && w.runs.current != nil && subject == w.sight.countedSubject {
		if s := w.session; !w.sight.recountDue {
			w.sight.recountDue = true
			time.AfterFunc(wait, func() {
				s.tell(func() {
					w.sight.recountDue = false
					w.count(w.cursor.target())
				})
			})
		}
		return
	}
	w.sight.countedSubject, w.sight.countedAt = subject, time.Now()
	load(w, &w.sight.counts, subject, func(ctx context.Context, bench *solverctl.Workbench) (bool, error) {
		return bench.Count(ctx, target)
	}, func(changed bool) {
		w.sight.countedAt = time.Now()
		if changed {
			w.reload()
		}
	})
}
