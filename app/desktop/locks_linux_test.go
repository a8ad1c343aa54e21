package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
	"golang.org/x/sys/unix"
)

func TestPickingOrDroppingTheOpenDatabaseKeepsItsLocks(t *testing.T) {
	folder := t.TempDir()
	u := launch(t, folder)
	u.settle()
	var probes []*os.File
	for _, suffix := range []string{"", "-shm"} {
		probe, err := os.Open(u.File.Session.Path + suffix)
		if err != nil {
			t.Fatal(err)
		}
		defer probe.Close()
		probes = append(probes, probe)
	}
	wantLocks := func(after string) {
		t.Helper()
		for _, probe := range probes {
			// This kind of lock meets those of its own process too.
			lock := unix.Flock_t{Type: unix.F_WRLCK}
			if err := unix.FcntlFlock(probe.Fd(), unix.F_OFD_GETLK, &lock); err != nil || lock.Type == unix.F_UNLCK {
				t.Fatalf("%s has lost its lock after %s: %v", probe.Name(), after, err)
			}
		}
	}

	var picked string
	u.dialogs.PickFile(folder, func(path string) { picked = path })
	for _, object := range test.LaidOutObjects(u.frame.Canvas().Overlays().Top()) {
		if list, ok := object.(*widget.List); ok {
			// The files come after the folders, and the list of favourites has no such row.
			for _, row := range test.LaidOutObjects(list) {
				if icon, ok := row.(*widget.FileIcon); ok && icon.URI.Name() == filepath.Base(u.File.Session.Path) {
					list.Select(list.Length() - 1)
				}
			}
		}
	}
	wantLocks("it was listed")
	u.confirm("Open")
	if picked != u.File.Session.Path {
		t.Fatalf("the picker gave %q", picked)
	}
	wantLocks("it was picked")

	for _, suffix := range []string{"", "-wal", "-shm"} {
		u.dropped(fyne.Position{}, []fyne.URI{storage.NewFileURI(u.File.Session.Path + suffix)})
		u.untilDialogSays("database")
		u.dialogs.Close()
		wantLocks("it was dropped")
	}
}
