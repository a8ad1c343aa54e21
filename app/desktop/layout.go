package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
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
	middle := min(size.Height-boardFooterHeight, rest-max(objects[2].MinSize().Width, minPanelsWidth))
	var x float32
	for i, width := range []float32{left, middle, rest - middle} {
		objects[i].Move(fyne.NewPos(x, 0))
		objects[i].Resize(fyne.NewSize(width, size.Height))
		x += width + columnGap
	}
}

// halves sets two objects side by side, the first with a share of the width.
type halves struct{ share float32 }

func (halves) MinSize(objects []fyne.CanvasObject) fyne.Size {
	left, right := objects[0].MinSize(), objects[1].MinSize()
	return fyne.NewSize(left.Width+right.Width, max(left.Height, right.Height))
}

func (h halves) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	left := size.Width * h.share
	objects[0].Resize(fyne.NewSize(left, size.Height))
	objects[1].Move(fyne.NewPos(left, 0))
	objects[1].Resize(fyne.NewSize(size.Width-left, size.Height))
}

// strut is an invisible object that takes room.
func strut(width, height float32) fyne.CanvasObject {
	space := &canvas.Rectangle{}
	space.SetMinSize(fyne.NewSize(width, height))
	return space
}

// atLeast gives an object a least size.
func atLeast(width, height float32, object fyne.CanvasObject) fyne.CanvasObject {
	return container.NewStack(strut(width, height), object)
}
