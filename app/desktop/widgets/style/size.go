package style

import "fyne.io/fyne/v2"

// A LastSize lets a renderer lay itself out only when its size has changed. Fyne asks for a layout whenever it meets
// a new object, so a renderer that made new objects every time would be drawn again for ever.
type LastSize struct{ size fyne.Size }

// Changed notes a size, and reports whether it differs from the last.
func (l *LastSize) Changed(size fyne.Size) bool {
	changed := size != l.size
	l.size = size
	return changed
}
