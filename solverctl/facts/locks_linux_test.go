package facts_test

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/search"
)

// Another process that finds no lock takes the log for a dead one's, and resets or deletes it.
func TestNamingTheOpenDatabasesFilesKeepsItsLocks(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	b.Prove(target, search.SolveOptions{})
	var probes []*os.File
	for _, suffix := range []string{"", "-shm"} {
		probe, err := os.Open(b.Facts.DB.Path() + suffix)
		workbenchtest.Must(t, err)
		defer probe.Close()
		probes = append(probes, probe)
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		path := b.Facts.DB.Path() + suffix
		b.Refuses(path, importer.Options{}, "database")
		if _, err := guide.OpenSet(t.Context(), []string{path}, nil, target, b.Runners.Warn); err == nil || exchange.CheckOutput(path) == nil {
			t.Errorf("%s is taken as a guide, or as an export's name", path)
		}
		for _, probe := range probes {
			// This kind of lock meets those of its own process too.
			lock := unix.Flock_t{Type: unix.F_WRLCK}
			workbenchtest.Must(t, unix.FcntlFlock(probe.Fd(), unix.F_OFD_GETLK, &lock))
			if lock.Type == unix.F_UNLCK {
				t.Fatalf("%s has lost its lock after %s was named", probe.Name(), path)
			}
		}
	}
}
