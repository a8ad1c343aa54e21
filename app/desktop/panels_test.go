package desktop

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets/sheet"
)

// shownText is all the text of an object's labels, buttons and tables.
func shownText(object fyne.CanvasObject) (text string) {
	for _, part := range test.LaidOutObjects(object) {
		switch part := part.(type) {
		case *widget.Label:
			text += part.Text + "\n"
		case *widget.Button:
			text += part.Text + "\n"
		case *widget.RichText:
			text += part.String() + "\n"
		case *sheet.Sheet:
			text += sheetText(part) + "\n"
		}
	}
	return text
}

func TestEveryPanelShowsItsPartOfASolution(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.show.Note()
	u.fill("Remember this")
	u.confirm("Save")
	for i, want := range []string{"1...b5", "b5", "Override with its move", "#", "Withdraw", "note · Remember this", "Solving started", "Next blunder"} {
		u.press(fyne.KeyName(rune('1' + i)))
		u.until("panel "+u.tabs.Content.Selected().Text+" shows "+want, func() bool {
			return u.tabs.Content.SelectedIndex() == i && strings.Contains(shownText(u.tabs.Content.Selected().Content), want)
		})
	}
}

func TestEveryDialogFitsTheWindowAndClosesOnEscape(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	room, opened := u.frame.Canvas().Size(), 0
	for _, m := range u.menus() {
		for _, c := range m.commands {
			// Cleaning up asks only if there is something to drop.
			if !strings.HasSuffix(c.label, "…") && m.title != "Help" || c.label == "Clean up…" {
				continue
			}
			c.run()
			u.until(c.label+" opens", u.InDialog)
			box := u.frame.Canvas().Overlays().Top().(*widget.PopUp).Content
			if size := box.MinSize(); size.Width > room.Width || size.Height > room.Height || shownText(box) == "" {
				t.Errorf("%s takes %v of %v, and says %q", c.label, size, room, shownText(box))
			}
			u.press(fyne.KeyEscape)
			if u.InDialog() {
				t.Fatalf("Escape leaves %s open", c.label)
			}
			opened++
		}
	}
	if opened < 19 {
		t.Errorf("only %d dialogs were opened", opened)
	}
}
