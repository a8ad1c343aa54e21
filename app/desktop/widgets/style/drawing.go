package style

import "fyne.io/fyne/v2"

// A Drawing is all of a renderer but MinSize and Refresh.
type Drawing struct {
	// Drawn is what there is to see, from the back to the front.
	Drawn []fyne.CanvasObject
	// Redraw is the renderer's Refresh.
	Redraw func()
	size   fyne.Size
}

// Destroy is for Fyne.
func (d *Drawing) Destroy() {}

// Objects is for Fyne.
func (d *Drawing) Objects() []fyne.CanvasObject { return d.Drawn }

// Layout redraws only when the size has changed. Fyne asks for a layout whenever it meets a new object, so a renderer
// that made new objects every time would be drawn again for ever.
func (d *Drawing) Layout(size fyne.Size) {
	if size != d.size {
		d.size = size
		d.Redraw()
	}
}
