package solverctl

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"

	"lastpiece/solverctl/budget"
)

func TestNoReaderOpensTheDatabasesFilesUnderAnyName(t *testing.T) {
	b, target, ctx := newBench(t), twoPawns(t), t.Context()
	b.prove(target, SolveOptions{})
	var probes []*os.File
	for _, suffix := range []string{"", "-shm"} {
		probe, err := os.Open(b.store.Path() + suffix)
		must(t, err)
		defer probe.Close()
		probes = append(probes, probe)
	}
	var paths []string
	for _, suffix := range []string{"", "-wal", "-shm"} {
		path, folder := b.store.Path()+suffix, t.TempDir()
		paths = append(paths, path)
		for i, ending := range []string{".pgn", ".bin", ".spec", ".proof", ".toml"} {
			hard, soft := filepath.Join(folder, fmt.Sprint("hard", i, ending)), filepath.Join(folder, fmt.Sprint("soft", i, ending))
			must(t, os.Link(path, hard))
			must(t, os.Symlink(path, soft))
			paths = append(paths, hard, soft)
		}
	}
	for name, read := range map[string]func(path string) error{
		"import":  func(path string) error { return failure(b.Import(ctx, path, ImportOptions{})) },
		"guide":   func(path string) error { return failure(openGuide(ctx, path, target, b.warn)) },
		"verify":  func(path string) error { return failure(VerifyFile(ctx, path, nil)) },
		"audit":   func(path string) error { return failure(AuditFile(ctx, path, Options{}, AuditOptions{})) },
		"browse":  func(path string) error { return failure(OpenProofFile(ctx, path)) },
		"publish": func(path string) error { return failure(b.Publish(EngineProgram, Platform, path)) },
		"preset":  func(path string) error { return failure(budget.Load("", path)) },
		"save":    func(path string) error { return SaveFile(path, nil) },
		"backup":  func(path string) error { return b.store.CopyTo(ctx, path) },
	} {
		for _, path := range paths {
			if read(path) == nil {
				t.Errorf("%s takes %s", name, path)
			}
			for _, probe := range probes {
				lock := unix.Flock_t{Type: unix.F_WRLCK}
				if must(t, unix.FcntlFlock(probe.Fd(), unix.F_OFD_GETLK, &lock)); lock.Type == unix.F_UNLCK {
					t.Fatalf("%s has lost its lock after %s of %s", probe.Name(), name, path)
				}
			}
		}
	}
}

func TestTheDatabasesOwnFolderIsAnInboxWithoutAWatch(t *testing.T) {
	b := newBench(t)
	own, other := filepath.Dir(b.store.Path()), t.TempDir()
	events, err := fsnotify.NewWatcher()
	must(t, err)
	defer events.Close()
	in := &inbox{events: events}
	must(t, in.watch(own))
	must(t, in.watch(other))
	if watched := events.WatchList(); len(watched) != 1 || watched[0] != other {
		t.Errorf("the watch is on %q", watched)
	}

	text := certificateText(t, proofBy(t, twoPawns(t), singleSteps{}))
	next, stop := b.watchInbox(own)
	defer stop()
	for _, name := range []string{"first.txt", "second.txt"} {
		if path := savedAs(t, filepath.Join(own, name), text); next(false).File != path {
			t.Errorf("%s has not arrived", name)
		}
	}
}
