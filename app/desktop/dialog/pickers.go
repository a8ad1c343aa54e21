package dialog

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynedialog "fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
)

func (h *Host) newField(text, placeholder string) *widgets.Field {
	f := &widgets.Field{Escape: h.Close}
	f.Text, f.PlaceHolder, f.Wrapping = text, placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	f.ExtendBaseWidget(f)
	return f
}

// A pathField names a file to write.
type pathField struct {
	entry   *widgets.Field
	content fyne.CanvasObject
}

func (h *Host) newPathField(path string) pathField {
	f := pathField{entry: h.newField(path, "")}
	browse := widget.NewButtonWithIcon("Folder…", theme.FolderOpenIcon(), func() {
		h.PickFolder(filepath.Dir(f.value()), func(folder string) { f.entry.SetText(filepath.Join(folder, filepath.Base(f.value()))) })
	})
	f.content = container.NewBorder(nil, nil, nil, browse, f.entry)
	return f
}

func (f pathField) value() string { return cleanPath(f.entry.Text) }

// cleanPath drops the quotes that Windows puts round a copied path.
func cleanPath(text string) string { return strings.Trim(strings.TrimSpace(text), `"`) }

// PickFile lets the user choose a file that exists.
func (h *Host) PickFile(folder string, then func(path string)) {
	picker := fynedialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if file != nil {
			err = file.Close()
			then(filepath.FromSlash(file.URI().Path()))
		}
		if err != nil {
			h.Notices.Fail("Cannot open the file", err)
		}
	}, h.Frame)
	picker.SetFilter(withoutSideFiles{})
	h.showPicker(folder, picker)
}

// withoutSideFiles hides the files that lie beside a database.
type withoutSideFiles struct{}

func (withoutSideFiles) Matches(file fyne.URI) bool {
	return !slices.ContainsFunc([]string{"-wal", "-shm", "-lock", model.SettingsFile}, func(end string) bool { return strings.HasSuffix(file.Name(), end) })
}

func (h *Host) PickFolder(folder string, then func(path string)) {
	h.showPicker(folder, fynedialog.NewFolderOpen(func(chosen fyne.ListableURI, err error) {
		if err != nil {
			h.Notices.Fail("Cannot open the folder", err)
		} else if chosen != nil {
			then(filepath.FromSlash(chosen.Path()))
		}
	}, h.Frame))
}

func (h *Host) showPicker(folder string, picker *fynedialog.FileDialog) {
	hideFileContents()
	if location, err := storage.ListerForURI(storage.NewFileURI(folder)); err == nil {
		picker.SetLocation(location)
	}
	picker.SetView(fynedialog.ListView)
	picker.SetOnClosed(h.trackDialog(picker.Hide))
	picker.Show()
	picker.Resize(fyne.NewSize(760, 520))
}
