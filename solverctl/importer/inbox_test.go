package importer_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fsnotify/fsnotify"

	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/solution"
)

func TestTheInboxTakesEachFileOnceItIsWhole(t *testing.T) {
	b, target, folder := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t), t.TempDir()
	text := workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, target, workbenchtest.SingleSteps{}))
	workbenchtest.SavedAs(t, filepath.Join(folder, "download.part"), text)
	slow := workbenchtest.SavedAs(t, filepath.Join(folder, "a.txt"), text[:len(text)/2])
	next, stop := b.WatchInbox(folder)
	if arrival := next(true); arrival.File != slow || len(b.Lengths()) > 0 {
		t.Errorf("half a file gives %+v", arrival)
	}
	workbenchtest.SavedAs(t, slow, text)
	if arrival := next(false); arrival.File != slow || arrival.New == 0 || b.View(target).State != solution.Proven {
		t.Errorf("the whole file gives %+v", arrival)
	}
	stop()

	// The entries are taken in the order of their names, so the first would come first if it came again.
	solutions := filepath.Join(folder, "b")
	workbenchtest.SavedAs(t, filepath.Join(solutions, "data/e3_c5.spec"), "[meta]\nopening=e3_c5\n")
	next, stop = b.WatchInbox(folder)
	defer stop()
	if arrival := next(false); arrival.File != solutions {
		t.Errorf("after a restart %s arrives", arrival.File)
	}
	workbenchtest.Must(t, os.Rename(workbenchtest.SavedAs(t, "e3_b6.spec", "[meta]\nopening=e3_b6\n"), filepath.Join(solutions, "data/e3_b6.spec")))
	if arrival := next(false); len(arrival.Solutions) != 2 {
		t.Errorf("a change inside a folder gives %+v", arrival)
	}
}

func TestTheDatabasesOwnFolderIsAnInboxWithoutAWatch(t *testing.T) {
	b := workbenchtest.NewBench(t)
	own, other := filepath.Dir(b.Facts.DB.Path()), t.TempDir()
	events, err := fsnotify.NewWatcher()
	workbenchtest.Must(t, err)
	defer events.Close()
	workbenchtest.Must(t, importer.Watch(events, own))
	workbenchtest.Must(t, importer.Watch(events, other))
	if watched := events.WatchList(); len(watched) != 1 || watched[0] != other {
		t.Errorf("the watch is on %q", watched)
	}

	text := workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, workbenchtest.TwoPawns(t), workbenchtest.SingleSteps{}))
	next, stop := b.WatchInbox(own)
	defer stop()
	for _, name := range []string{"first.txt", "second.txt"} {
		if path := workbenchtest.SavedAs(t, filepath.Join(own, name), text); next(false).File != path {
			t.Errorf("%s has not arrived", name)
		}
	}
}
