package sheet

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestAClickBetweenTwoRowsIsNotLost(t *testing.T) {
	test.NewTempApp(t)
	s := New("", Column{})
	s.SetRows(make([]Row, 3))
	var tapped []int
	s.OnTap = func(row int) { tapped = append(tapped, row) }
	window := test.NewTempWindow(t, s)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(200, 200))
	for y := range int(s.HeightOf(3)) {
		test.TapCanvas(window.Canvas(), fyne.NewPos(100, float32(y)+0.5))
		if len(tapped) != y+1 {
			t.Fatalf("a click at height %d is lost", y)
		}
	}
	if rows := slices.Compact(tapped); !slices.Equal(rows, []int{0, 1, 2}) {
		t.Errorf("the clicks went to the rows %v", rows)
	}
}
