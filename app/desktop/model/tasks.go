package model

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"lastpiece/solverctl"
)

// A Task is long work on a file, which goes on beside the run.
type Task struct {
	Title, Progress string
	Cancel          context.CancelFunc
}

// Tasks holds the tasks that are running, the latest last.
type Tasks struct {
	m       *Model
	Running []*Task
	Changed Signal
}

// restart follows a change of session, which has ended the tasks.
func (b *Tasks) restart() {
	if len(b.Running) > 0 {
		b.m.Notices.warn(b.Running[0].Title + " was stopped, since the database was opened again.")
	}
	b.Running = nil
	b.Changed.Fire()
}

// A taskWork is a query that says how it stands, as often as it likes.
type taskWork[T any] func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (T, error)

// StartTask hands over the outcome unless the user has stopped the work.
func StartTask[T any](b *Tasks, title string, work taskWork[T], then func(T, error)) {
	s, this := b.m.File.Session, &Task{Title: title}
	if !b.m.File.Ready() {
		return
	}
	this.Cancel = Ask(s, func(ctx context.Context, bench *solverctl.Workbench) (T, error) {
		stands, stop := relayLatest(func(standing string) {
			s.Post(func() {
				this.Progress = standing
				b.Changed.Fire()
			})
		})
		defer stop()
		return work(ctx, bench, stands)
	}, func(outcome T, err error) {
		b.Running = slices.DeleteFunc(b.Running, func(other *Task) bool { return other == this })
		b.Changed.Fire()
		if errors.Is(err, context.Canceled) {
			b.m.Notices.Say(title + " was stopped.")
			return
		}
		then(outcome, err)
	})
	b.Running = append(b.Running, this)
	b.Changed.Fire()
}

const progressInterval = 200 * time.Millisecond

// relayLatest shows the latest text a few times a second, so that one which is followed by a long silence is seen too.
func relayLatest(show func(string)) (take func(string), stop func()) {
	var latest atomic.Pointer[string]
	done := make(chan struct{})
	go func() {
		for ticks := time.Tick(progressInterval); ; {
			select {
			case <-done:
				return
			case <-ticks:
			}
			if text := latest.Swap(nil); text != nil {
				show(*text)
			}
		}
	}()
	return func(text string) { latest.Store(&text) }, func() { close(done) }
}

// throttle makes a function that is true a few times a second, on any goroutine.
func throttle() func() bool {
	start := time.Now()
	var shown atomic.Int64
	return func() bool {
		tick := int64(time.Since(start) / progressInterval)
		return shown.Swap(tick) != tick
	}
}
