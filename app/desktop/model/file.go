package model

import (
	"cmp"
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// A File is the database that the window is on. It changes to another in the background.
type File struct {
	m       *Model
	Session *session
	// Opening is set while a file is being opened, and wanted is the one that was last asked for.
	Opening bool
	wanted  string
	work    sync.WaitGroup
	closed  atomic.Bool

	// Changed fires when the file's content may have, Reopened when it has a new session, and Switched before that
	// if it is another file.
	Changed, Reopened, Switched Signal
}

// Close stops all work, and saves the settings.
func (f *File) Close() error {
	f.closed.Store(true)
	f.work.Wait()
	return errors.Join(f.Session.close(), f.m.Prefs.save())
}

// Ready reports whether a file is open, and otherwise tells the user to open one.
func (f *File) Ready() bool {
	if f.Session.Bench == nil {
		f.m.Notices.Say("Open a database first.")
	}
	return f.Session.Bench != nil
}

// Reload asks again for all that is on show.
func (f *File) Reload() {
	f.m.Solutions.load()
	f.m.Nav.look()
	f.m.Decisions.load()
	f.Changed.Fire()
}

// Start opens the file that was asked for, or the last one.
func (f *File) Start() {
	if f.m.Prefs.unread != nil {
		f.m.Notices.Fail("The settings could not be read, so the defaults hold until the file is mended or removed", f.m.Prefs.unread)
	}
	var last string
	if len(f.m.Prefs.Settings.Recent) > 0 {
		if _, err := os.Stat(f.m.Prefs.Settings.Recent[0]); err == nil {
			last = f.m.Prefs.Settings.Recent[0]
		}
	}
	f.Open(cmp.Or(f.m.Prefs.Options.Database, last, f.m.Prefs.Options.DefaultDatabase))
}

// Open changes to a file, or to the same file with new settings. If it cannot, the old session goes on.
func (f *File) Open(path string) {
	if f.Opening {
		f.m.Notices.Say("Another file is still being opened.")
		return
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	f.Opening, f.wanted = true, path
	old, options := f.Session, f.m.Prefs.RunOptions()
	options.TableDamaged = func(err error) { f.m.window.Post(func() { f.m.Builder.damaged(err) }) }
	f.work.Go(func() {
		opened, solutions, err := openSession(path, options, f.m.window.Post)
		if err == nil {
			if err := old.close(); err != nil {
				log.Printf("Cannot close %s: %v", old.Path, err)
			}
		}
		if f.closed.Load() {
			if err := opened.close(); err != nil {
				log.Printf("Cannot close %s: %v", path, err)
			}
			return
		}
		f.m.window.Post(func() {
			f.Opening = false
			if err != nil {
				f.m.Notices.Fail("Cannot open "+filepath.Base(path), err)
				return
			}
			f.adopt(opened, solutions)
		})
	})
}

func openSession(path string, options job.Options, post func(func())) (*session, []solution.Summary, error) {
	bench, err := solverctl.OpenWorkbench(path, options)
	if err != nil {
		return newSession(path, nil, post), nil, err
	}
	opened := newSession(path, bench, post)
	solutions, err := bench.Solutions.List(opened.ctx)
	if err != nil {
		return opened, nil, cmp.Or(opened.close(), err)
	}
	return opened, solutions, nil
}

func (f *File) adopt(opened *session, solutions []solution.Summary) {
	sameFile := opened.Path == f.Session.Path
	returning := len(f.m.Prefs.Settings.Recent) > 0 && f.m.Prefs.Settings.Recent[0] == opened.Path
	f.m.Practice.end()
	f.Session, f.m.Solutions.All, f.m.Nav.Lookup = opened, solutions, lookup{}
	if !sameFile {
		f.m.Notices.Say("")
		f.m.Log.Entries = nil
		f.Switched.Fire()
	}
	f.Reopened.Fire()
	f.m.Runs.restart(sameFile)
	f.m.Guide.restart()
	f.m.Shipped.restart()
	f.m.Builder.restart()
	f.m.Tasks.restart()
	f.m.Verdicts.restart()
	f.m.Games.restart()
	f.m.Inbox.restart()
	f.m.Sharing.restart(sameFile)

	switch saved, found := cursorAt(f.m.Prefs.Settings.Place, solutions); {
	case sameFile:
	case returning && found:
		if bottom, err := board.ParseColor(f.m.Prefs.Settings.Place.Bottom); err == nil {
			f.m.Nav.Bottom = bottom
		}
		f.m.Nav.Visit(saved)
	case len(solutions) > 0:
		f.m.Nav.Choose(solutions[0].Solution)
	default:
		f.m.Nav.SetUp(board.Line{Start: board.Start(board.Antichess)})
	}
	if !f.m.Prefs.Settings.Welcomed && len(solutions) == 0 {
		f.m.Solutions.welcome()
	}
	f.m.Prefs.Settings.Welcomed = true
	f.m.Prefs.Settings.remember(opened.Path)
	f.m.Prefs.Keep()
	f.m.Prefs.Changed.Fire()
	f.watchChanges()
	f.Reload()
}

// refreshTime spaces out what a run shows, since reading and drawing take the processor from the search.
const refreshTime = 500 * time.Millisecond

func (f *File) watchChanges() {
	s := f.Session
	Ask(s, func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
		for range bench.Changes(ctx) {
			s.Post(f.Reload)
			select {
			case <-ctx.Done():
			case <-time.After(refreshTime):
			}
		}
		return Nothing{}, nil
	}, func(Nothing, error) {})
}

// CountTo is a progress function that hands the window a count of positions in words, a few times a second.
func (f *File) CountTo(show func(positions string)) func(positions board.Positions) {
	s, due := f.Session, throttle()
	return func(positions board.Positions) {
		if due() {
			s.Post(func() { show(display.Counted(positions, "position")) })
		}
	}
}
