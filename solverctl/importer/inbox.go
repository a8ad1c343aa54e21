package importer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"lastpiece/db"
)

// An Arrival is what became of a file in an inbox. Its File is set even if the import failed.
type Arrival struct {
	Imported
	Err error
}

const (
	// InboxSettle is how long a file must rest to count as completely written. Not every system tells when a writer
	// closes a file. If the writer was only slow, the cut file is refused, and taken again when it changes.
	InboxSettle = 2 * time.Second
	// inboxDepth reaches the files of a solution folder, such as FOLDER/data/TAG/NAME.spec.
	inboxDepth = 3
)

// WatchInbox imports each file and solution folder in a folder, those that are there already too, until ctx is done,
// once it has rested for settle. It creates the folder, and leaves the files where they are. One that has been imported is taken again only if it changes.
func (w *Importer) WatchInbox(ctx context.Context, folder string, settle time.Duration, options Options, report func(Arrival)) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	// On Windows, adding a folder waits until the events before it have been taken, so another goroutine takes them.
	changes, failures := make(chan struct{}, 1), make(chan error, 1)
	var listener sync.WaitGroup
	listener.Go(func() { listen(events, changes, failures) })
	defer listener.Wait()
	defer func() { _ = events.Close() }()
	in := &inbox{Importer: w, folder: folder, options: options, settle: settle, report: report, events: events, resting: map[string]string{}, tried: map[string]string{}}
	if err := in.watch(folder); err != nil {
		return fmt.Errorf("cannot watch %s: %w", folder, err)
	}
	if err := in.run(ctx, changes, failures); ctx.Err() == nil {
		return err
	}
	return nil
}

type inbox struct {
	*Importer
	folder  string
	options Options
	settle  time.Duration
	report  func(Arrival)
	events  *fsnotify.Watcher
	// resting holds the stamp of each entry at the last look, and tried the stamp with which it was last imported or refused.
	resting, tried map[string]string
	// polling says that some folder is not watched, and so is looked at again and again.
	polling bool
}

// watch leaves out the folder of the open database: on macOS a watch opens every file in it, which only SQLite may.
func (in *inbox) watch(folder string) error {
	if db.HoldsOpenFile(folder) {
		in.polling = true
		return nil
	}
	return in.events.Add(folder)
}

// listen passes on that something has changed, and the first failure, until the watcher is closed. It never waits for a taker.
func listen(events *fsnotify.Watcher, changes chan<- struct{}, failures chan<- error) {
	for open := true; open; {
		var err error
		select {
		case _, open = <-events.Events:
		case err, open = <-events.Errors:
		}
		if err != nil && !errors.Is(err, fsnotify.ErrEventOverflow) && len(failures) == 0 {
			failures <- err
		} else if len(changes) == 0 {
			changes <- struct{}{}
		}
	}
}

// run takes a change only as a reason to look, so events that are lost or come twice do no harm.
func (in *inbox) run(ctx context.Context, changes <-chan struct{}, failures <-chan error) error {
	settle := in.settle
	for due := time.After(0); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changes:
		case err := <-failures:
			return fmt.Errorf("cannot watch the inbox: %w", err)
		case <-due:
			due = nil
			if waiting, err := in.look(ctx); err != nil {
				return err
			} else if !waiting && !in.polling {
				continue
			}
		}
		if due == nil {
			due = time.After(settle)
		}
	}
}

// look imports the entries that are as they were at the last look, and reports whether others are still changing.
func (in *inbox) look(ctx context.Context) (waiting bool, _ error) {
	entries, err := os.ReadDir(in.folder)
	if err != nil {
		return false, fmt.Errorf("cannot watch the inbox: %w", err)
	}
	last := in.resting
	in.resting = map[string]string{}
	for _, entry := range entries {
		path := filepath.Join(in.folder, entry.Name())
		if isUnfinishedName(entry.Name()) || in.isOwnFile(path) {
			continue
		}
		stamp := in.stamp(path)
		switch in.resting[path] = stamp; {
		case stamp == "" || stamp == in.tried[path]:
		case stamp != last[path]:
			waiting = true
		default:
			in.tried[path] = stamp
			if err := in.take(ctx, path, stamp); err != nil {
				return false, err
			}
		}
	}
	maps.DeleteFunc(in.tried, func(path, _ string) bool { return in.resting[path] == "" })
	return waiting, nil
}

// take remembers in the database only what went in whole: tables or a newer release may let the rest in later.
func (in *inbox) take(ctx context.Context, path, stamp string) error {
	known := false
	err := in.Facts.DB.View(ctx, func(tx *db.Tx) error {
		known = tx.InboxStamp(path) == stamp
		return nil
	})
	if known || err != nil {
		return err
	}
	imported, err := in.Import(ctx, path, in.options)
	if err == nil && imported.Rejected == 0 && len(imported.LeftOut) == 0 {
		err = in.Facts.DB.Update(ctx, func(tx *db.Tx) error {
			tx.PutInboxStamp(path, stamp)
			return nil
		})
	}
	// A refusal of a file that has changed since says only that the writer had paused.
	if ctx.Err() == nil && (!errors.Is(err, ErrRefused) || in.stamp(path) == stamp) {
		in.report(Arrival{imported, err})
	}
	return ctx.Err()
}

// isUnfinishedName knows the names under which browsers, editors, file sharing and SQLite keep what is not a whole file.
func isUnfinishedName(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") || name == "desktop.ini" || name == "thumbs.db" ||
		slices.ContainsFunc([]string{".part", ".partial", ".crdownload", ".download", ".tmp", "~", "-wal", "-shm", "-lock", "-journal"},
			func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// stamp digests the names, sizes and times of an entry's files, and is empty while there is nothing in them.
// It starts watching the folders that it passes.
func (in *inbox) stamp(path string) string {
	digest, empty := sha256.New(), true
	add := func(file string) {
		if info, err := os.Stat(file); err == nil && info.Size() > 0 {
			_, _ = fmt.Fprintln(digest, file, info.Size(), info.ModTime().UnixNano())
			empty = false
		}
	}
	// What cannot be read or watched now is left to the import, which says why.
	_ = filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			add(file)
		case strings.Count(file[len(path):], string(filepath.Separator)) >= inboxDepth:
			return fs.SkipDir
		default:
			_ = in.watch(file)
		}
		return nil
	})
	// A database that is in use grows in its log.
	add(path + "-wal")
	if empty {
		return ""
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:16])
}
