package panel

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/widgets"
)

func TestABackgroundBarFitsItsTextWithinALimit(t *testing.T) {
	test.NewTempApp(t)
	const narrowest, limit = 100, 500
	bar := newBackgroundBar(narrowest, nil, nil)
	widthFor := func(text string) float32 {
		bar.text.SetCells(widgets.Muted(text))
		bar.fit(limit)
		return bar.room.MinSize().Width
	}
	if width := widthFor("following the solutions: 1,234,567 positions"); width != bar.text.Width() || width <= narrowest {
		t.Errorf("a text of %v has %v", bar.text.Width(), width)
	}
	if long, short := widthFor(strings.Repeat("long ", 100)), widthFor("x"); long != limit || short != narrowest {
		t.Errorf("a long text has %v, and a short one %v", long, short)
	}
}
