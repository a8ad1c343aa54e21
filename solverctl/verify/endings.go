package verify

import (
	"errors"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/board/reference"
)

// An endingReplay plays table wins out on a second goroutine, which is about half of a large proof. No line leads back
// out of the tables, and it takes them in the order in which they are met, so it chooses as one walk would.
type endingReplay struct {
	*replay
	filling []ending
	batches chan []ending
	done    chan struct{}
	// mayOverlap says that the first goroutine has kept a position that a table could hold, if only one that arrives meanwhile.
	mayOverlap bool
	// reached and failed are for the first goroutine to read meanwhile.
	reached atomic.Int64
	failed  atomic.Bool
}

// An ending is a table win that a line has come to, with the length that the table states.
type ending struct {
	position reference.Position
	named    board.Position
	plies    board.Plies
}

// The batches take some 10 MB, and even out the turns that the two goroutines take at having more to do.
const endingsABatch, waitingBatches = 256, 256

// errOneWalk says that the task must be replayed by one walk, which also finds the line of a flaw among the endings.
var errOneWalk = errors.New("the endings cannot be replayed apart")

func startEndings(above *replay) *endingReplay {
	e := &endingReplay{batches: make(chan []ending, waitingBatches), done: make(chan struct{})}
	e.replay = newReplay(above.ctx, Task{
		Winner: above.task.Winner, Endgames: above.task.Endgames, PlayOut: true, LeafPieces: above.task.LeafPieces,
		Space: above.task.Space.Twin(), Progress: func(reached board.Positions) { e.reached.Store(int64(reached)) },
	})
	go func() {
		defer close(e.done)
		for batch := range e.batches {
			for i := 0; i < len(batch) && !e.failed.Load(); i++ {
				e.playOutAll(&batch[i])
			}
		}
	}()
	return e
}

func (e *endingReplay) playOutAll(from *ending) {
	found, err := e.attack(&from.position, &from.named, board.NoMove)
	if err != nil {
		e.failed.Store(true)
	}
	e.revised = e.revised || found.plies != from.plies
}

// queue hands an ending over. Its DTZ is not known yet, so the clock must have been reset since the last node above it.
func (r *replay) queue(next ending) error {
	e := r.endings
	if clock := int(next.position.Clock()); clock >= min(2, len(r.line)) || e.failed.Load() {
		return errOneWalk
	}
	if e.filling = append(e.filling, next); len(e.filling) == endingsABatch {
		e.batches <- e.filling
		e.filling = make([]ending, 0, endingsABatch)
	}
	return nil
}

// finish waits until all that were queued are replayed.
func (e *endingReplay) finish() error {
	e.batches <- e.filling
	close(e.batches)
	<-e.done
	if e.failed.Load() {
		return errOneWalk
	}
	return nil
}

// fromRootApart is fromRoot with the endings on a second goroutine. It gives their memo, unless it has had to join that to its own.
func (r *replay) fromRootApart() (found span, apart *memo, err error) {
	e := startEndings(r)
	r.endings = e
	found, err = r.fromRoot()
	r.endings = nil
	if err != nil {
		e.failed.Store(true)
	}
	if unfinished := e.finish(); unfinished != nil {
		e.memo.Free()
		if err == nil {
			err = unfinished
		}
		return span{}, nil, err
	}
	for source, count := range e.tally {
		r.tally[source] += count
	}
	if r.revised = r.revised || e.revised; !r.revised && !e.mayOverlap {
		return found, e.memo, nil
	}
	defer e.memo.Free()
	for _, entry := range e.memo.All() {
		if _, _, met := r.memo.Find(&entry.Key); met {
			return span{}, nil, errOneWalk
		}
		r.memo.Add(&entry.Key, entry.Value)
	}
	return found, nil, nil
}
