package model

import (
	"context"
	"errors"
	"sync"
	"time"

	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

// A session is one open database and the background work on it.
type session struct {
	Path  string
	Bench *solverctl.Workbench
	// deliver runs a function on the window's goroutine.
	deliver func(func())

	ctx    context.Context
	Cancel context.CancelFunc
	// admission keeps new work from slipping in while close waits for the old.
	admission sync.Mutex
	work      sync.WaitGroup
	close     func() error
}

// newSession with no workbench is one that starts no work: the window's, until a file is open.
func newSession(path string, bench *solverctl.Workbench, post func(func())) *session {
	s := &session{Path: path, Bench: bench, deliver: post}
	s.ctx, s.Cancel = context.WithCancel(context.Background())
	if bench == nil {
		s.Cancel()
	}
	s.close = sync.OnceValue(func() error {
		s.admission.Lock()
		s.Cancel()
		s.admission.Unlock()
		s.work.Wait()
		if bench == nil {
			return nil
		}
		return bench.Close()
	})
	return s
}

// Post runs a function on the window's goroutine, unless the session has ended by then.
func (s *session) Post(news func()) {
	s.deliver(func() {
		if s.ctx.Err() == nil {
			news()
		}
	})
}

// after is Post with a delay.
func (s *session) after(delay time.Duration, news func()) {
	time.AfterFunc(delay, func() { s.Post(news) })
}

// A Query is work for the background. It must touch nothing of the window's.
type Query[T any] func(ctx context.Context, bench *solverctl.Workbench) (T, error)

// Ask runs a query in the background, and hands its outcome to the window, also when it was cancelled.
func Ask[T any](s *session, work Query[T], then func(T, error)) context.CancelFunc {
	s.admission.Lock()
	defer s.admission.Unlock()
	ctx, cancel := context.WithCancel(s.ctx)
	if ctx.Err() == nil {
		s.work.Go(func() {
			defer cancel()
			answer, err := work(ctx, s.Bench)
			s.Post(func() { then(answer, err) })
		})
	}
	return cancel
}

// A Loader keeps one panel supplied, with one query at a time.
type Loader struct {
	running *loading
}

type loading struct {
	session *session
	subject string
	cancel  context.CancelFunc
	// next is the repeat that was asked for meanwhile.
	next func()
}

// Idle reports whether no query is under way.
func (f *Loader) Idle() bool { return f.running == nil }

func (f *Loader) stop() {
	if f.running != nil {
		f.running.cancel()
		f.running = nil
	}
}

// Load cancels a query on another subject, since the user has moved on. It lets one on the same subject finish
// and then asks again, so that a stream of changes cannot starve the panel.
func Load[T any](file *File, f *Loader, subject string, work Query[T], show func(T)) {
	if r := f.running; r != nil && r.subject == subject && r.session == file.Session {
		r.next = func() { Load(file, f, subject, work, show) }
		return
	}
	f.stop()
	this := &loading{session: file.Session, subject: subject}
	f.running = this
	this.cancel = Ask(file.Session, work, func(answer T, err error) {
		if f.running != this {
			return
		}
		f.running = nil
		if this.next != nil {
			this.next()
		}
		if errors.Is(err, solution.ErrNotFound) {
			return // It has just been renamed or deleted, and the reload that follows will find that out.
		} else if err != nil {
			file.m.Notices.warn("Cannot read the database: " + err.Error())
			return
		}
		show(answer)
	})
}

// Change carries out what the user asked for, explains a failure, and shows the outcome.
func Change[T any](file *File, failure string, work Query[T], then func(T)) {
	Ask(file.Session, work, func(answer T, err error) {
		if err != nil {
			file.m.Notices.Fail(failure, err)
			return
		}
		then(answer)
		file.Reload()
	})
}

// Nothing is the answer of a query that has none.
type Nothing struct{}
