package model

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
)

const (
	// restTime keeps a held key from starting a search on every step.
	restTime = 120 * time.Millisecond
	// A position or a game gets idleNodes, about a quarter of a minute of one core. Beside a run it gets one thread, and less.
	idleNodes, besideRunNodes proof.Nodes = 1 << 24, 1 << 21
	// keptEstimates is for how many positions the estimates are remembered.
	keptEstimates = 1000
)

// A background is one search that nobody has asked for. It gives way to a run, and ends when its subject changes.
type background struct {
	// subject is empty while none is wanted.
	subject   string
	cancel    context.CancelFunc
	Searching bool
	// alone says that it was started with every thread, since there was no run.
	alone bool
	// started counts the searches, so that an old one's end leaves a newer one alone.
	started int
}

type backgroundWork func(context.Context, *analysis.Analyser, analysis.Options) error

// want changes to a subject, or with an empty one to none. changed is called after each proof, and at the start and end.
func (b *background) want(m *Model, subject string, work backgroundWork, changed func()) {
	if !m.judges() {
		subject = ""
	}
	if subject == b.subject {
		return
	}
	b.stop()
	b.subject = subject
	if subject == "" {
		return
	}
	s, this := m.File.Session, b.started
	b.Searching = true
	s.after(restTime, func() {
		if b.started != this {
			return
		}
		options := analysis.Options{Nodes: besideRunNodes, Threads: m.Runs.spareThreads(), Proved: func() { s.Post(changed) }}
		if m.Runs.Current == nil {
			options.Nodes, b.alone = idleNodes, true
		}
		b.cancel = Ask(s, func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
			return Nothing{}, work(ctx, bench.Analyser, options)
		}, func(_ Nothing, err error) {
			if b.started != this {
				return
			}
			b.Searching = false
			if err != nil {
				m.Notices.warn("The search for verdicts failed. " + Explain(err))
			}
			changed()
		})
	})
}

// judges reports whether searches that nobody has asked for may run.
func (m *Model) judges() bool { return m.Prefs.Settings.JudgeMoves && !m.Runs.Paused }

// giveWay ends a search that has the threads which a run needs. Any other keeps what is left of its budget.
func (b *background) giveWay() {
	if b.Searching && b.alone {
		b.stop()
	}
}

func (b *background) stop() {
	if b.cancel != nil {
		b.cancel()
	}
	*b = background{started: b.started + 1}
}

// Verdicts has every move of the board's position judged, wherever the user rests.
type Verdicts struct {
	m *Model
	background
	estimates map[board.Position]analysis.Estimates
}

func (v *Verdicts) follow() {
	line, s := v.m.Nav.Cursor.Played(), v.m.File.Session
	position, subject := line.End(), ""
	if !v.m.Practice.Active() && !v.m.Nav.Following {
		subject = keyOf(position) + position.FEN()
	}
	v.want(v.m, subject, func(ctx context.Context, analyser *analysis.Analyser, options analysis.Options) error {
		return analyser.Search(ctx, line, options, func(estimates analysis.Estimates) {
			s.Post(func() { v.keep(position, estimates) })
		})
	}, v.m.Nav.look)
}

// restart follows a change of session.
func (v *Verdicts) restart() {
	v.stop()
	v.follow()
}

func (v *Verdicts) keep(position board.Position, estimates analysis.Estimates) {
	if v.estimates == nil || len(v.estimates) == keptEstimates {
		v.estimates = map[board.Position]analysis.Estimates{}
	}
	v.estimates[position] = estimates
	v.m.Nav.Changed.Fire()
}
