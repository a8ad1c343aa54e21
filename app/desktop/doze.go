package desktop

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"
)

const (
	// awakeTime outlasts every animation that a click or a piece of news can start.
	awakeTime = 2 * time.Second
	// frameTime lets Fyne's loop go round once between two naps.
	frameTime = 20 * time.Millisecond
	// longestNap bounds the wait of what Fyne queues for itself, such as a change of the desktop's theme.
	longestNap = 2 * time.Second
)

// An idleLoop stills Fyne's loop, which otherwise looks for events 60 times a second for as long as the window is open.
// It holds that loop in a wait which the next event or the next piece of news ends.
type idleLoop struct {
	// ctx must be done before Fyne's loop ends.
	ctx context.Context
	// busy is asked on the window's goroutine.
	busy func() bool

	lock            sync.Mutex
	asleep, stirred bool
}

// deliver runs a function on the window's goroutine, without waiting for it.
func (d *idleLoop) deliver(news func()) {
	fyne.Do(news)
	d.lock.Lock()
	defer d.lock.Unlock()
	d.stirred = true
	if d.asleep {
		endWaitForEvent()
	}
}

func (d *idleLoop) stayAwake() { d.napAfter(awakeTime, frameTime) }

func (d *idleLoop) napAfter(pause, length time.Duration) {
	time.AfterFunc(pause, func() {
		if d.ctx.Err() == nil {
			fyne.Do(func() { d.nap(length) })
		}
	})
}

// nap starts short and doubles, since it cannot know of an animation that Fyne started a moment ago.
func (d *idleLoop) nap(length time.Duration) {
	if d.ctx.Err() != nil || d.busy() || !d.fallAsleep() {
		d.stayAwake()
		return
	}
	started := time.Now()
	waitForEvent(length)
	d.lock.Lock()
	d.asleep = false
	d.lock.Unlock()
	if time.Since(started) < length {
		d.stayAwake()
		return
	}
	d.napAfter(frameTime, min(2*length, longestNap))
}

// fallAsleep fails if there has been news since the last try.
func (d *idleLoop) fallAsleep() bool {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.asleep, d.stirred = !d.stirred, false
	return d.asleep
}
