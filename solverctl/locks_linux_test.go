package solverctl

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// Another process that finds no lock takes the log for a dead one's, and resets or deletes it.
func TestNamingTheOpenDatabasesFilesKeepsItsLocks(t *testing.T) {
	b, target := newBench(t), twoPawns(t)
	b.prove(target, SolveOptions{})
	var probes []*os.File
	for _, suffix := range []string{"", "-shm"} {
		probe, err := os.Open(b.store.Path() + suffix)
		must(t, err)
		defer probe.Close()
		probes = append(probes, probe)
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		path := b.store.Path() + suffix
		b.refuses(path, ImportOptions{}, "database")
		if _, err := openGuide(t.Context(), path, target, b.warn); err == nil || CheckOutput(path) == nil {
			t.Errorf("%s is taken as a guide, or as an export's name", path)
		}
		for _, probe := range probes {
			// This kind of lock meets those of its own process too.
			lock := unix.Flock_t{Type: unix.F_WRLCK}
			if must(t, unix.FcntlFlock(probe.Fd(), unix.F_OFD_GETLK, &lock)); lock.Type == unix.F_UNLCK {
				t.Fatalf("%s has lost its lock after %s was named", probe.Name(), path)
			}
		}
	}
}
