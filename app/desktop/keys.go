package desktop

import (
	"time"

	"fyne.io/fyne/v2"
)

// pressKey hears the keys without a chord, while nothing has the keyboard.
func (w *window) pressKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		w.escape()
		return
	}
	if w.frame.Canvas().Overlays().Top() != nil {
		return
	}
	for _, m := range w.menus() {
		runKey(m.commands, event.Name)
	}
	w.awaitView()
}

// awaitView holds the next frame back for a moment, so that it shows a new position with its verdicts. Without a
// graphics card a frame takes far longer than the store does.
func (w *window) awaitView() {
	const longestWait = 40 * time.Millisecond
	w.awaitNews(w.Nav.Lookup.Views.Idle, longestWait)
}

// drawMovesWhole has the mouse's ways of moving wait as the keys do.
func (w *window) drawMovesWhole() {
	thenCall(&w.board.View.OnMove, w.awaitView)
	thenCall(&w.board.View.OnWheel, w.awaitView)
	thenCall(&w.moves.Sheet.OnTap, w.awaitView)
}

func thenCall[Event any](handler *func(Event), next func()) {
	first := *handler
	*handler = func(event Event) {
		first(event)
		next()
	}
}

func runKey(commands []command, key fyne.KeyName) {
	for _, c := range commands {
		if c.key == key && c.key != "" && !c.chord {
			c.run()
		}
		runKey(c.items, key)
	}
}

func (w *window) escape() {
	switch {
	case w.InDialog():
		w.dialogs.Close()
	case w.Practice.Active():
		w.Practice.Toggle()
	default:
		w.board.View.Cancel()
		w.Nav.CancelOverride()
	}
}

func (w *window) pressSpace() {
	if w.Practice.Active() {
		w.Practice.Press()
		return
	}
	w.Nav.PlayMain()
}
