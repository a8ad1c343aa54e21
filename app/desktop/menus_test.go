package desktop

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

// On a Mac every shortcut of a menu is one with Command, whatever its modifier says, and no text field sees it.
func TestAMacsMenusShareNoKeyAndLeaveTextFieldsTheirs(t *testing.T) {
	u := launch(t, t.TempDir())
	takenBy := map[fyne.KeyName]string{}
	for _, key := range []fyne.KeyName{"A", "C", "V", "X", "Y", "Z", fyne.KeyLeft, fyne.KeyRight, fyne.KeyUp, fyne.KeyDown, "H", "M", fyne.KeySpace} {
		takenBy[key] = "text fields or the system"
	}
	var check func([]command, *fyne.Menu)
	check = func(commands []command, built *fyne.Menu) {
		for i, item := range built.Items {
			c := commands[i]
			if shortcut, ok := item.Shortcut.(fyne.KeyboardShortcut); ok {
				if other, taken := takenBy[shortcut.Key()]; taken || !c.chord {
					t.Errorf("%q takes Command-%s, which is that of %q", item.Label, shortcut.Key(), other)
				}
				takenBy[shortcut.Key()] = item.Label
			} else if c.key != "" && !strings.HasSuffix(item.Label, string(c.key)+")") {
				t.Errorf("%q does not show its key", item.Label)
			}
			if item.ChildMenu != nil {
				check(c.items, item.ChildMenu)
			}
		}
	}
	for _, m := range u.menus() {
		check(m.commands, u.buildMenu(m, true))
	}
	if takenBy[fyne.KeyO] != "Open database…" {
		t.Errorf("Command-O is %q", takenBy[fyne.KeyO])
	}
}

func TestANoticeHoldsNoScriptAndNoMarkup(t *testing.T) {
	if got, want := inert("“e3” „$(x) <b>: #17"), `"e3" "＄(x) ‹b>: #17`; got != want {
		t.Errorf("%s, not %s", got, want)
	}
}
