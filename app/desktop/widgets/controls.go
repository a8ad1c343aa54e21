// Package widgets has the small controls, cells and layouts that panels and dialogs share. Larger ones are in its folders.
package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

func Enable(control fyne.Disableable, enabled bool) {
	switch {
	case enabled != control.Disabled():
	case enabled:
		control.Enable()
	default:
		control.Disable()
	}
}

func Emphasise(button *widget.Button, high bool) {
	importance := widget.MediumImportance
	if high {
		importance = widget.HighImportance
	}
	if button.Importance != importance {
		button.Importance = importance
		button.Refresh()
	}
}

// Reveal shows or hides an object, and reports whether that changed anything.
func Reveal(object fyne.CanvasObject, visible bool) bool {
	switch {
	case visible == object.Visible():
		return false
	case visible:
		object.Show()
	default:
		object.Hide()
	}
	return true
}

// A Field is an entry in a dialog. Fyne's own would keep Escape to itself.
type Field struct {
	widget.Entry
	Escape func()
}

func (f *Field) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		f.Escape()
		return
	}
	f.Entry.TypedKey(event)
}

// NewToggle is a check box for the main window. It hands the keyboard back, so that the keys keep moving the board.
func NewToggle(label string, changed func(bool)) *widget.Check {
	check := &widget.Check{Text: label}
	check.OnChanged = func(checked bool) {
		if surface := canvasOf(check); surface != nil {
			surface.Unfocus()
		}
		changed(checked)
	}
	return check
}

func Ticked(check *widget.Check) bool { return check.Checked && !check.Disabled() }

// A Choice is a row of radio buttons that stand for values.
type Choice[T comparable] struct {
	Radio  *widget.RadioGroup
	values []T
}

func NewChoice[T comparable](selected T, name func(T) string, values ...T) Choice[T] {
	radio := &widget.RadioGroup{Horizontal: true, Required: true, Selected: name(selected)}
	for _, value := range values {
		radio.Options = append(radio.Options, name(value))
	}
	c := Choice[T]{radio, values}
	c.OnChange(func() {})
	return c
}

// OnChange also hands the keyboard back: a radio button that kept it would swallow Escape and the arrow keys.
func (c Choice[T]) OnChange(changed func()) {
	c.Radio.OnChanged = func(string) {
		if surface := canvasOf(c.Radio); surface != nil {
			if _, typing := surface.Focused().(*Field); !typing {
				surface.Unfocus()
			}
		}
		changed()
	}
}

// Show selects a value without a call of OnChange.
func (c Choice[T]) Show(value T) {
	if at := slices.Index(c.values, value); at >= 0 && c.Value() != value {
		c.Radio.Selected = c.Radio.Options[at]
		c.Radio.Refresh()
	}
}

func (c Choice[T]) Value() T {
	return c.values[max(0, slices.Index(c.Radio.Options, c.Radio.Selected))]
}

func PrimaryButton(label string, action func()) *widget.Button {
	return &widget.Button{Text: label, OnTapped: action, Importance: widget.HighImportance}
}

func Paragraph(text string) *widget.Label {
	return &widget.Label{Text: text, Wrapping: fyne.TextWrapWord}
}

func canvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// PopUp shows a menu over an object.
func PopUp(over fyne.CanvasObject, at fyne.Position, items ...*fyne.MenuItem) {
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), canvasOf(over), at)
}
