package desktop

import (
	"fyne.io/fyne/v2"

	"lastpiece/app/desktop/panel"
)

// columns lays out the solutions, the board and the panels. The board's column is as wide as its height lets
// the board be, so that no room is lost beside it.
type columns struct{}

const (
	columnGap         = 8
	minSolutionsWidth = 170
	maxSolutionsWidth = 280
	minPanelsWidth    = 480
)

func (columns) MinSize(objects []fyne.CanvasObject) fyne.Size {
	middle, right := objects[1].MinSize(), objects[2].MinSize()
	return fyne.NewSize(minSolutionsWidth+middle.Width+max(right.Width, minPanelsWidth)+2*columnGap, max(middle.Height, right.Height))
}

func (columns) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	left := min(max(size.Width*0.15, minSolutionsWidth), maxSolutionsWidth)
	rest := size.Width - left - 2*columnGap
	middle := min(size.Height-panel.BoardFooterHeight, rest-max(objects[2].MinSize().Width, minPanelsWidth))
	var x float32
	for i, width := range []float32{left, middle, rest - middle} {
		objects[i].Move(fyne.NewPos(x, 0))
		objects[i].Resize(fyne.NewSize(width, size.Height))
		x += width + columnGap
	}
}
