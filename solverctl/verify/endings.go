package verify

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"lastpiece/board"
	"lastpiece/board/reference"
	"lastpiece/internal/spill"
)

// An endingReplay plays table wins out on a second goroutine, which is about half of a large proof. No line leads back
// out of the tables, and it takes them in the order in which they are met, so it chooses as one walk would.
type endingReplay struct {
	*replay
	batches chan []ending
	// done is closed when the last batch has passed, or an ending has not. Only then may passed be read.
	done    chan struct{}
	passed  bool
	reached atomic.Int64

	// The rest is the first goroutine's.

	filling []ending
	ticker  *time.Ticker
	// mayOverlap says that it has kept a position that a table could hold, if only one that arrives meanwhile.
	mayOverlap bool
}

// An ending is a table win that a line has come to, with the length that the table states.
type ending struct {
	position reference.Position
	named    board.Position
	plies    board.Plies
}

// The batches take some 10 MB, and even out the turns that the two goroutines take at having more to do.
const endingsABatch, waitingBatches = 256, 256

// errOneWalk has the task replayed again on one goroutine. Every rejection is, since only one walk finds the first flaw.
var errOneWalk = errors.New("the endings cannot be replayed apart")

func startEndings(ctx context.Context, task Task, space *spill.Space) *endingReplay {
	e := &endingReplay{batches: make(chan []ending, waitingBatches), done: make(chan struct{}), ticker: time.NewTicker(10 * time.Millisecond)}
	e.replay = newReplay(ctx, Task{
		Winner: task.Winner, Endgames: task.Endgames.WithContext(ctx), PlayOut: true, Space: space,
		Progress: func(reached board.Positions) { e.reached.Store(int64(reached)) },
	})
	go func() {
		defer close(e.done)
		e.passed = e.playOutAll()
	}()
	return e
}

// playOutAll reports whether each ending is won in the length that the lines above have taken it to be.
func (e *endingReplay) playOutAll() bool {
	for batch := range e.batches {
		for i := range batch {
			next := &batch[i]
			if found, err := e.attack(&next.position, &next.named, board.NoMove); err != nil || found.plies != next.plies {
				return false
			}
		}
	}
	return true
}

// queue hands an ending over. Its DTZ is not known yet, so the clock must have been reset since the last node above it.
func (r *replay) queue(next ending) error {
	e := r.endings
	if int(next.position.Clock()) >= min(2, len(r.line)) {
		return errOneWalk
	}
	if e.filling = append(e.filling, next); len(e.filling) < endingsABatch {
		return nil
	}
	return r.sendEndings(e.batches)
}

// sendEndings waits until the batch at hand is taken, which a nil channel never does, or the second goroutine has ended.
func (r *replay) sendEndings(batches chan<- []ending) error {
	for e := r.endings; ; {
		select {
		case batches <- e.filling:
			e.filling = nil
			return nil
		case <-e.done:
			if !e.passed {
				return errOneWalk
			}
			return nil
		case <-e.ticker.C:
			if err := r.report(); err != nil {
				return err
			}
		}
	}
}

// walkBoth returns when the second goroutine has ended.
func (r *replay) walkBoth() (e *endingReplay, found span, err error) {
	ctx, stop := context.WithCancel(r.ctx)
	space, takeBack := r.task.Space.Lend()
	e = startEndings(ctx, r.task, space)
	r.endings = e
	if found, err = r.fromRoot(); err == nil {
		err = r.sendEndings(e.batches)
	}
	close(e.batches)
	if err == nil {
		err = r.sendEndings(nil)
	}
	stop()
	<-e.done
	e.ticker.Stop()
	takeBack()
	r.endings = nil
	return e, found, err
}

// fromRootApart is fromRoot with the endings on a second goroutine. It gives their memo, unless it has joined that to its own.
func (r *replay) fromRootApart() (_ span, apart *memo, _ error) {
	e, found, err := r.walkBoth()
	for source, count := range e.tally {
		r.tally[source] += count
	}
	r.revised = r.revised || e.revised
	switch _, rejected := errors.AsType[*Rejection](err); {
	case rejected:
		err = errOneWalk
	case err == nil && (r.revised || e.mayOverlap):
		err = r.join(e.memo)
	case err == nil:
		return found, e.memo, nil
	}
	e.memo.Free()
	return found, nil, err
}

// join takes in another memo, which must have no position of the replay's own.
func (r *replay) join(other *memo) error {
	for _, entry := range other.All() {
		if _, _, met := r.memo.Find(&entry.Key); met {
			return errOneWalk
		}
		r.memo.Add(&entry.Key, entry.Value)
		if err := cmp.Or(r.task.Space.Err(), r.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
