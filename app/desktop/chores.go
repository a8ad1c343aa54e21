package desktop

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/solverctl"
)

// A chore is long work on a file, which goes on beside the run.
type chore struct {
	title, standing string
	cancel          context.CancelFunc
}

// A choreBar shows the latest chore in the status bar, with a button that stops it.
type choreBar struct {
	w       *window
	content *fyne.Container
	text    *sheet.Strip
	stop    *widget.Button
	running []*chore
}

func newChoreBar(w *window) *choreBar {
	b := &choreBar{w: w, text: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignTrailing)}
	b.stop = &widget.Button{Icon: theme.CancelIcon(), Importance: widget.LowImportance, OnTapped: func() { b.running[len(b.running)-1].cancel() }}
	b.content = container.NewHBox(atLeast(340, 0, b.text), b.stop)
	b.content.Hide()
	return b
}

// restart follows a change of session, which has ended the chores.
func (b *choreBar) restart() {
	if len(b.running) > 0 {
		b.w.status.warn(b.running[0].title + " was stopped, since the database was opened again.")
	}
	b.running = nil
	b.show()
}

func (b *choreBar) show() {
	if len(b.running) > 0 {
		latest := b.running[len(b.running)-1]
		b.text.SetCells(marked(style.Running, latest.title), muted(latest.standing))
	}
	if reveal(b.content, len(b.running) > 0) {
		b.w.status.content.Refresh()
	}
}

// A choreWork is a query that says how it stands, as often as it likes.
type choreWork[T any] func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (T, error)

// startChore hands over the outcome unless the user has stopped the work.
func startChore[T any](w *window, title string, work choreWork[T], then func(T, error)) {
	b, s, this, due := w.chores, w.session, &chore{title: title}, throttle()
	if s.bench == nil {
		w.status.say("Open a database first.")
		return
	}
	this.cancel = ask(s, func(ctx context.Context, bench *solverctl.Workbench) (T, error) {
		return work(ctx, bench, func(standing string) {
			if due() {
				s.tell(func() {
					this.standing = standing
					b.show()
				})
			}
		})
	}, func(outcome T, err error) {
		b.running = slices.DeleteFunc(b.running, func(other *chore) bool { return other == this })
		b.show()
		if errors.Is(err, context.Canceled) {
			w.status.say(title + " was stopped.")
			return
		}
		then(outcome, err)
	})
	b.running = append(b.running, this)
	b.show()
}

// throttle makes a function that is true a few times a second, on any goroutine.
func throttle() func() bool {
	const interval = 200 * time.Millisecond
	start := time.Now()
	var shown atomic.Int64
	return func() bool {
		tick := int64(time.Since(start) / interval)
		return shown.Swap(tick) != tick
	}
}
