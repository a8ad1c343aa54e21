package team

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool/remote"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/job"
)

// ErrUpdated is returned by Lend when a new build has taken the program's place, for the caller to start it.
var ErrUpdated = errors.New("a new build is installed")

// Publish offers a file to the workers of one platform, in place of the program's last release. An empty path only
// withdraws that one.
func (w *Host) Publish(program remote.Program, platform, path string) (remote.Release, error) {
	return remote.Publish(w.teamFolder(), program, platform, path)
}

// Updates are what a worker takes from its server, whose owner can then run any code on the machine.
// The zero value takes nothing.
type Updates struct {
	// Engine is where a published engine is kept. It is ignored unless Options.Engine is "auto".
	Engine string
	// Worker is the running program's file, and TryWorker tests a new build before it takes that place.
	Worker    string
	TryWorker func(ctx context.Context, path string) error
}

const (
	// trialTime is far more than a sound program needs for its trial.
	trialTime  = 2 * time.Minute
	trialNodes = 20_000
)

func (l *worker) takesEngine() bool {
	return l.updates.Engine != "" && strings.EqualFold(l.options.Engine, uci.Auto)
}

// firstEngine is the last one that was published, if the worker takes those.
func (l *worker) firstEngine() string {
	if _, err := os.Stat(l.updates.Engine); err == nil && l.takesEngine() {
		return l.updates.Engine
	}
	return l.options.Engine
}

// update runs between tasks. A release that fails is not tried again, and the worker goes on as it was.
func (l *worker) update(ctx context.Context) error {
	if !l.takesEngine() && l.updates.Worker == "" {
		return nil
	}
	releases, err := l.client.Releases(ctx)
	for _, release := range releases {
		var failure error
		switch {
		case l.tried[release] || err != nil:
			continue
		case release.Program == remote.EngineProgram && l.takesEngine():
			// Windows would not let go of an engine that is running.
			l.pool.Close()
			_, failure = l.install(ctx, release, l.updates.Engine, l.tryEngine)
			err = l.startEngine(ctx, l.firstEngine())
		case release.Program == remote.WorkerProgram && l.updates.Worker != "":
			var installed bool
			if installed, failure = l.install(ctx, release, l.updates.Worker, l.updates.TryWorker); installed {
				err = ErrUpdated
			}
		}
		l.tried[release] = true
		if failure != nil && ctx.Err() == nil {
			l.report.Log(job.Warning, board.Line{}, "keeping the old %s, since the published one failed: %v", release.Program, failure)
		}
	}
	return err
}

// install puts a release at path once it has passed its trial, unless it is there. What was there stays as PATH.old.
func (l *worker) install(ctx context.Context, release remote.Release, path string, try func(context.Context, string) error) (installed bool, err error) {
	if digest, err := remote.Digest(path); err == nil && digest == release.SHA256 {
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-*-"+filepath.Base(path))
	if err != nil {
		return false, err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(l.client.Download(ctx, release, file), file.Sync(), file.Close(), os.Chmod(file.Name(), 0o755)); err != nil {
		return false, err
	}
	trial, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	if err := try(trial, file.Name()); err != nil {
		return false, err
	}
	old := freeOldName(path)
	if err := os.Rename(path, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return false, errors.Join(err, os.Rename(old, path))
	}
	l.report.Log(job.Detail, board.Line{}, "installed the published %s, with SHA-256 %s", release.Program, release.SHA256)
	return true, nil
}

// freeOldName is PATH.old, or the first of PATH.old2 and so on that can be had: on Windows each earlier build still
// runs, waiting for the next, and its file cannot be removed.
func freeOldName(path string) string {
	const mostTries = 1000
	old := path + ".old"
	for number := 2; number < mostTries; number++ {
		if err := os.Remove(old); err == nil || errors.Is(err, fs.ErrNotExist) {
			break
		}
		old = fmt.Sprint(path, ".old", number)
	}
	return old
}

// tryEngine wants a short search with a legal line, in either variant.
func (l *worker) tryEngine(ctx context.Context, path string) error {
	options, remarks := l.options, []string{}
	options.Engine = path
	pool, _, err := options.EngineMeans(0, func(remark string) { remarks = append(remarks, remark) })
	if err != nil {
		return err
	}
	defer pool.Close()
	for _, variant := range []board.Variant{board.Antichess, board.Atomic} {
		reported := false
		if err := pool.Use(ctx, variant, func(engine *uci.Engine) error {
			_, err := engine.Search(ctx, uci.Request{Position: board.Start(variant), Nodes: trialNodes}, func(uci.Report) bool {
				reported = true
				return true
			})
			return err
		}); err == nil && reported {
			return nil
		}
	}
	return fmt.Errorf("it did not finish a short search (%s)", strings.Join(remarks, "; "))
}
