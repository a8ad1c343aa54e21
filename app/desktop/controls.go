package desktop

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

func enable(control fyne.Disableable, enabled bool) {
	switch {
	case enabled != control.Disabled():
	case enabled:
		control.Enable()
	default:
		control.Disable()
	}
}

func emphasise(button *widget.Button, high bool) {
	importance := widget.MediumImportance
	if high {
		importance = widget.HighImportance
	}
	if button.Importance != importance {
		button.Importance = importance
		button.Refresh()
	}
}

// reveal shows or hides an object, and reports whether that changed anything.
func reveal(object fyne.CanvasObject, visible bool) bool {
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

// A field is an entry in a dialog. Fyne's own would keep Escape to itself.
type field struct {
	widget.Entry
	escape func()
}

func (w *window) newField(text, placeholder string) *field {
	f := &field{escape: w.closeDialog}
	f.Text, f.PlaceHolder, f.Wrapping = text, placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	f.ExtendBaseWidget(f)
	return f
}

func (f *field) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		f.escape()
		return
	}
	f.Entry.TypedKey(event)
}

// newToggle is a check box for the main window. It hands the keyboard back, so that the keys keep moving the board.
func (w *window) newToggle(label string, changed func(bool)) *widget.Check {
	return widget.NewCheck(label, func(checked bool) {
		w.frame.Canvas().Unfocus()
		changed(checked)
	})
}

func ticked(check *widget.Check) bool { return check.Checked && !check.Disabled() }

// A choice is a row of radio buttons that stand for values.
type choice[T comparable] struct {
	radio  *widget.RadioGroup
	values []T
}

func newChoice[T comparable](selected T, name func(T) string, values ...T) choice[T] {
	radio := &widget.RadioGroup{Horizontal: true, Required: true, Selected: name(selected)}
	for _, value := range values {
		radio.Options = append(radio.Options, name(value))
	}
	c := choice[T]{radio, values}
	c.onChange(func() {})
	return c
}

// onChange also hands the keyboard back: a radio button that kept it would swallow Escape and the arrow keys.
func (c choice[T]) onChange(changed func()) {
	c.radio.OnChanged = func(string) {
		if surface := fyne.CurrentApp().Driver().CanvasForObject(c.radio); surface != nil {
			if _, typing := surface.Focused().(*field); !typing {
				surface.Unfocus()
			}
		}
		changed()
	}
}

func (c choice[T]) value() T {
	return c.values[max(0, slices.Index(c.radio.Options, c.radio.Selected))]
}

// A pathField names a file to write.
type pathField struct {
	entry   *field
	content fyne.CanvasObject
}

func (w *window) newPathField(path string) pathField {
	f := pathField{entry: w.newField(path, "")}
	browse := widget.NewButtonWithIcon("Folder…", theme.FolderOpenIcon(), func() {
		w.pickFolder(filepath.Dir(f.value()), func(folder string) { f.entry.SetText(filepath.Join(folder, filepath.Base(f.value()))) })
	})
	f.content = container.NewBorder(nil, nil, nil, browse, f.entry)
	return f
}

func (f pathField) value() string { return cleanPath(f.entry.Text) }

// cleanPath drops the quotes that Windows puts round a copied path.
func cleanPath(text string) string { return strings.Trim(strings.TrimSpace(text), `"`) }
