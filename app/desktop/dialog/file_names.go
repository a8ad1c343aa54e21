package dialog

import (
	"io"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage/repository"
)

// hideFileContents leaves Fyne the names of files only. Its picker opens each file that it lists, for an icon, and then
// the chosen one. Closing the open database's would cost the process SQLite's locks.
func hideFileContents() {
	files, _ := repository.ForScheme("file") // Every driver registers it.
	if _, done := files.(fileNames); !done {
		repository.Register("file", fileNames{files.(fileTree)})
	}
}

// A fileTree cannot write, so not even Fyne's save dialog can empty a file.
type fileTree interface {
	repository.ListableRepository
	repository.HierarchicalRepository
}

type fileNames struct{ fileTree }

// Reader implements repository.Repository.
func (fileNames) Reader(name fyne.URI) (fyne.URIReadCloser, error) {
	return unopenedFile{io.NopCloser(strings.NewReader("")), name}, nil
}

// CanRead implements repository.Repository.
func (f fileNames) CanRead(name fyne.URI) (bool, error) { return f.Exists(name) }

type unopenedFile struct {
	io.ReadCloser
	name fyne.URI
}

// URI implements fyne.URIReadCloser.
func (f unopenedFile) URI() fyne.URI { return f.name }
