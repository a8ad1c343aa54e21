package desktop

import (
	"context"
	"errors"
	"sync"

	"lastpiece/solverctl"
)

// A session is one open database and the background work on it.
type session struct {
	path  string
	bench *solverctl.Workbench
	// post runs a function on the window's goroutine.
	post func(func())

	ctx    context.Context
	cancel context.CancelFunc
	// admission keeps new work from slipping in while close waits for the old.
	admission sync.Mutex
	work      sync.WaitGroup
	close     func() error
}

// newSession with no workbench is one that starts no work: the window's, until a file is open.
func newSession(path string, bench *solverctl.Workbench, post func(func())) *session {
	s := &session{path: path, bench: bench, post: post}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	if bench == nil {
		s.cancel()
	}
	s.close = sync.OnceValue(func() error {
		s.admission.Lock()
		s.cancel()
		s.admission.Unlock()
		s.work.Wait()
		if bench == nil {
			return nil
		}
		return bench.Close()
	})
	return s
}

// tell runs a function on the window's goroutine, unless the session has ended by then.
func (s *session) tell(news func()) {
	s.post(func() {
		if s.ctx.Err() == nil {
			news()
		}
	})
}

// A query is work for the background. It must touch nothing of the window's.
type query[T any] func(ctx context.Context, bench *solverctl.Workbench) (T, error)

// ask runs a query in the background, and hands its outcome to the window, also when it was cancelled.
func ask[T any](s *session, work query[T], then func(T, error)) context.CancelFunc {
	s.admission.Lock()
	defer s.admission.Unlock()
	ctx, cancel := context.WithCancel(s.ctx)
	if ctx.Err() == nil {
		s.work.Go(func() {
			defer cancel()
			answer, err := work(ctx, s.bench)
			s.tell(func() { then(answer, err) })
		})
	}
	return cancel
}

// A feed keeps one panel supplied, with one query at a time.
type feed struct {
	running *feeding
}

type feeding struct {
	session *session
	subject string
	cancel  context.CancelFunc
	// next is the repeat that was asked for meanwhile.
	next func()
}

func (f *feed) stop() {
	if f.running != nil {
		f.running.cancel()
		f.running = nil
	}
}

// load cancels a query on another subject, since the user has moved on. It lets one on the same subject finish
// and then asks again, so that a stream of changes cannot starve the panel.
func load[T any](w *window, f *feed, subject string, work query[T], show func(T)) {
	if r := f.running; r != nil && r.subject == subject && r.session == w.session {
		r.next = func() { load(w, f, subject, work, show) }
		return
	}
	f.stop()
	this := &feeding{session: w.session, subject: subject}
	f.running = this
	this.cancel = ask(w.session, work, func(answer T, err error) {
		if f.running != this {
			return
		}
		f.running = nil
		if this.next != nil {
			this.next()
		}
		if errors.Is(err, solverctl.ErrNoSolution) {
			return // It has just been renamed or deleted, and the reload that follows will find that out.
		} else if err != nil {
			w.status.warn("Cannot read the database: " + err.Error())
			return
		}
		show(answer)
	})
}

// change carries out what the user asked for, explains a failure, and shows the outcome.
func change[T any](w *window, failure string, work query[T], then func(T)) {
	ask(w.session, work, func(answer T, err error) {
		if err != nil {
			w.fail(failure, err)
			return
		}
		then(answer)
		w.reload()
	})
}

// nothing is the answer of a query that has none.
type nothing struct{}
