package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
)

// Halves sets two objects side by side, the first with a share of the width.
type Halves struct{ Share float32 }

func (Halves) MinSize(objects []fyne.CanvasObject) fyne.Size {
	left, right := objects[0].MinSize(), objects[1].MinSize()
	return fyne.NewSize(left.Width+right.Width, max(left.Height, right.Height))
}

func (h Halves) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	left := size.Width * h.Share
	objects[0].Resize(fyne.NewSize(left, size.Height))
	objects[1].Move(fyne.NewPos(left, 0))
	objects[1].Resize(fyne.NewSize(size.Width-left, size.Height))
}

// Strut is an invisible object that takes room.
func Strut(width, height float32) fyne.CanvasObject {
	space := &canvas.Rectangle{}
	space.SetMinSize(fyne.NewSize(width, height))
	return space
}

// AtLeast gives an object a least size.
func AtLeast(width, height float32, object fyne.CanvasObject) fyne.CanvasObject {
	return container.NewStack(Strut(width, height), object)
}
