package facts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"lastpiece/enginepool/remote"
	"lastpiece/internal/spill"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/budget"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestNoReaderOpensTheDatabasesFilesUnderAnyName(t *testing.T) {
	b, target, ctx := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t), t.Context()
	b.Prove(target, search.SolveOptions{})
	var probes []*os.File
	for _, suffix := range []string{"", "-shm"} {
		probe, err := os.Open(b.Facts.DB.Path() + suffix)
		workbenchtest.Must(t, err)
		defer probe.Close()
		probes = append(probes, probe)
	}
	var paths []string
	for _, suffix := range []string{"", "-wal", "-shm"} {
		path, folder := b.Facts.DB.Path()+suffix, t.TempDir()
		paths = append(paths, path)
		for i, ending := range []string{".pgn", ".bin", ".spec", ".proof", ".toml"} {
			hard, soft := filepath.Join(folder, fmt.Sprint("hard", i, ending)), filepath.Join(folder, fmt.Sprint("soft", i, ending))
			workbenchtest.Must(t, os.Link(path, hard))
			workbenchtest.Must(t, os.Symlink(path, soft))
			paths = append(paths, hard, soft)
		}
	}
	for name, read := range map[string]func(path string) error{
		"import": func(path string) error {
			return workbenchtest.Failure(b.Importer.Import(ctx, path, importer.Options{}))
		},
		"guide": func(path string) error {
			return workbenchtest.Failure(guide.OpenSet(ctx, []string{path}, nil, target, b.Runners.Warn))
		},
		"verify": func(path string) error {
			return workbenchtest.Failure(solution.VerifyFile(ctx, path, spill.Limits{}, nil))
		},
		"audit": func(path string) error {
			return workbenchtest.Failure(audit.File(ctx, path, job.Options{}, audit.Options{}))
		},
		"browse": func(path string) error { return workbenchtest.Failure(audit.OpenProofFile(ctx, path)) },
		"publish": func(path string) error {
			return workbenchtest.Failure(b.Team.Publish(remote.EngineProgram, remote.Platform, path))
		},
		"preset": func(path string) error { return workbenchtest.Failure(budget.Load("", path)) },
		"save":   func(path string) error { return exchange.SaveFile(path, nil) },
		"backup": func(path string) error { return b.Facts.DB.CopyTo(ctx, path, nil) },
	} {
		for _, path := range paths {
			if read(path) == nil {
				t.Errorf("%s takes %s", name, path)
			}
			for _, probe := range probes {
				lock := unix.Flock_t{Type: unix.F_WRLCK}
				workbenchtest.Must(t, unix.FcntlFlock(probe.Fd(), unix.F_OFD_GETLK, &lock))
				if lock.Type == unix.F_UNLCK {
					t.Fatalf("%s has lost its lock after %s of %s", probe.Name(), name, path)
				}
			}
		}
	}
}
