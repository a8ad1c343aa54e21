package desktop

import "fyne.io/fyne/v2"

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
