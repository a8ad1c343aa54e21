package desktop

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// An opener changes sessions in the background, one at a time.
type opener struct {
	busy bool
	// wanted is the file that was last asked for.
	wanted    string
	work      sync.WaitGroup
	abandoned atomic.Bool
}

func (o *opener) abandon() {
	o.abandoned.Store(true)
	o.work.Wait()
}

// start opens the file that was asked for, or the last one.
func (w *window) start() {
	if w.unreadSettings != nil {
		w.fail("The settings could not be read, so the defaults hold until the file is mended or removed", w.unreadSettings)
	}
	var last string
	if len(w.settings.Recent) > 0 {
		if _, err := os.Stat(w.settings.Recent[0]); err == nil {
			last = w.settings.Recent[0]
		}
	}
	w.open(cmp.Or(w.options.Database, last, w.options.defaultDatabase))
}

// open changes to a file, or to the same file with new settings. If it cannot, the old session goes on.
func (w *window) open(path string) {
	if w.opener.busy {
		w.status.say("Another file is still being opened.")
		return
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	w.opener.busy, w.opener.wanted = true, path
	old, means := w.session, w.settings.means(w.options)
	means.TableDamaged = func(err error) { w.post(func() { w.tables.damaged(err) }) }
	w.opener.work.Go(func() {
		opened, solutions, err := openSession(path, means, w.post)
		if err == nil {
			if err := old.close(); err != nil {
				fyne.LogError("Cannot close "+old.path, err)
			}
		}
		if w.opener.abandoned.Load() {
			if err := opened.close(); err != nil {
				fyne.LogError("Cannot close "+path, err)
			}
			return
		}
		w.post(func() {
			w.opener.busy = false
			if err != nil {
				w.fail("Cannot open "+filepath.Base(path), err)
				return
			}
			w.adopt(opened, solutions)
		})
	})
}

func openSession(path string, means solverctl.Options, post func(func())) (*session, []solverctl.Summary, error) {
	bench, err := solverctl.OpenWorkbench(path, means)
	if err != nil {
		return newSession(path, nil, post), nil, err
	}
	opened := newSession(path, bench, post)
	solutions, err := bench.Solutions(opened.ctx)
	if err != nil {
		return opened, nil, cmp.Or(opened.close(), err)
	}
	return opened, solutions, nil
}

func (w *window) adopt(opened *session, solutions []solverctl.Summary) {
	sameFile := opened.path == w.session.path
	returning := len(w.settings.Recent) > 0 && w.settings.Recent[0] == opened.path
	w.practice.end()
	w.session, w.solutions.all, w.sight = opened, solutions, sight{}
	w.frame.SetTitle(filepath.Base(opened.path) + " – Lastpiece")
	if !sameFile {
		w.status.say("")
	}
	w.tabs.restart(sameFile)
	w.runs.restart(sameFile)
	w.guide.restart()
	w.tables.restart()
	w.chores.restart()
	w.inbox.restart()
	w.sharing.restart(sameFile)

	switch saved, found := cursorAt(w.settings.Place, solutions); {
	case sameFile:
	case returning && found:
		w.goTo(saved)
		if bottom, err := board.ParseColor(w.settings.Place.Bottom); err == nil {
			w.board.view.SetBottom(bottom)
		}
	case len(solutions) > 0:
		w.choose(solutions[0].Solution)
	default:
		w.goTo(cursor{line: board.Line{Start: board.Start(board.Antichess)}})
	}
	if !w.settings.Welcomed && len(solutions) == 0 {
		w.welcome()
	}
	w.settings.Welcomed = true
	w.settings.remember(opened.path)
	w.keepSettings()
	w.showMenus()
	w.watchChanges()
	w.reload()
}

// refreshTime spaces out what a run shows, since reading and drawing take the processor from the search.
const refreshTime = 500 * time.Millisecond

func (w *window) watchChanges() {
	s := w.session
	ask(s, func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
		for range bench.Changes(ctx) {
			s.tell(w.reload)
			select {
			case <-ctx.Done():
			case <-time.After(refreshTime):
			}
		}
		return nothing{}, nil
	}, func(nothing, error) {})
}

func (w *window) chooseFile() {
	w.pickFile(filepath.Dir(cmp.Or(w.session.path, w.options.defaultDatabase)), w.open)
}

// newFile asks for a name itself, since Fyne's save dialog empties the file that it is pointed at.
func (w *window) newFile() {
	path := w.newPathField(filepath.Join(filepath.Dir(w.options.defaultDatabase), "new"+filepath.Ext(w.options.defaultDatabase)))
	w.form("New database", "Create", widget.NewForm(widget.NewFormItem("File", path.content)), func() error {
		if _, err := os.Stat(path.value()); err == nil {
			return os.ErrExist
		}
		w.open(path.value())
		return nil
	}, path.entry)
}

// pickFile lets the user choose a file that exists.
func (w *window) pickFile(folder string, then func(path string)) {
	picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if file != nil {
			err = file.Close()
			then(filepath.FromSlash(file.URI().Path()))
		}
		if err != nil {
			w.fail("Cannot open the file", err)
		}
	}, w.frame)
	picker.SetFilter(withoutSideFiles{})
	w.showPicker(folder, picker)
}

// withoutSideFiles hides the files that lie beside a database.
type withoutSideFiles struct{}

func (withoutSideFiles) Matches(file fyne.URI) bool {
	return !slices.ContainsFunc([]string{"-wal", "-shm", "-lock", settingsFile}, func(end string) bool { return strings.HasSuffix(file.Name(), end) })
}

func (w *window) pickFolder(folder string, then func(path string)) {
	w.showPicker(folder, dialog.NewFolderOpen(func(chosen fyne.ListableURI, err error) {
		if err != nil {
			w.fail("Cannot open the folder", err)
		} else if chosen != nil {
			then(filepath.FromSlash(chosen.Path()))
		}
	}, w.frame))
}

func (w *window) showPicker(folder string, picker *dialog.FileDialog) {
	hideFileContents()
	if location, err := storage.ListerForURI(storage.NewFileURI(folder)); err == nil {
		picker.SetLocation(location)
	}
	picker.SetView(dialog.ListView)
	picker.SetOnClosed(w.trackDialog(picker.Hide))
	picker.Show()
	picker.Resize(fyne.NewSize(760, 520))
}
