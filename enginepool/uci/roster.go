package uci

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"

	"lastpiece/board"
)

const (
	// maxFaults is how many faults set an engine aside.
	maxFaults = 3
	// usesToForgive is how many good uses cancel a fault, so that rare crashes do not add up over a run of months.
	usesToForgive = 100
)

// A program is an engine on disk, with its record. The roster's lock guards it.
type program struct {
	file
	faults, goodUses int
	cannotPlay       map[board.Variant]bool
}

// A roster knows which engines there are, and which of them are still trusted to run.
type roster struct {
	// folder is searched, with the system's places, if searches is set.
	folder   string
	searches bool
	notify   func(string)

	// fresh is false until the first search, and again when the folder changes.
	fresh    atomic.Bool
	watching sync.WaitGroup

	lock     sync.Mutex
	programs []*program
	watcher  *fsnotify.Watcher
	closed   bool
}

// first is the preferred engine for a variant, or nil.
func (r *roster) first(variant board.Variant) *program {
	var messages []string
	// The user is told outside the lock, since a listener may call the pool.
	defer func() {
		for _, message := range messages {
			r.notify(message)
		}
	}()
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.closed {
		return nil
	}
	if r.searches && !r.fresh.Swap(true) {
		messages = r.refresh()
	}
	for _, p := range r.programs {
		if p.faults < maxFaults && !p.cannotPlay[variant] {
			return p
		}
	}
	return nil
}

func (r *roster) refresh() (messages []string) {
	if r.watcher == nil && r.folder != "" {
		if err := r.watch(); err != nil {
			messages = append(messages, fmt.Sprintf("New engines in %s will be seen only after a restart: %v.", r.folder, err))
		}
	}
	files, notExecutable := discover(r.folder)
	for _, path := range notExecutable {
		messages = append(messages, fmt.Sprintf("Engine %s is not executable, so it is not used.", path))
	}
	known := r.programs
	r.programs = nil
	for _, found := range files {
		if at := slices.IndexFunc(known, func(p *program) bool { return p.file == found }); at >= 0 {
			r.programs = append(r.programs, known[at])
		} else {
			r.programs = append(r.programs, &program{file: found})
		}
	}
	return messages
}

func (r *roster) watch() error {
	if err := os.MkdirAll(r.folder, 0o750); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	r.watcher = watcher
	r.watching.Go(func() {
		// An error means that events were lost, so it calls for a new search too.
		for open := true; open; r.fresh.Store(false) {
			select {
			case _, open = <-watcher.Events:
			case _, open = <-watcher.Errors:
			}
		}
	})
	return watcher.Add(r.folder)
}

// blame records a fault, and tells the user what follows from it.
func (r *roster) blame(p *program, variant board.Variant, fault error) {
	if message := r.record(p, variant, fault); message != "" {
		r.notify(message)
	}
}

func (r *roster) record(p *program, variant board.Variant, fault error) (message string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if errors.Is(fault, errWrongGame) {
		if p.cannotPlay == nil {
			p.cannotPlay = map[board.Variant]bool{}
		}
		p.cannotPlay[variant] = true
		return fmt.Sprintf("Engine %s %v. It is set aside for that variant.", p.path, fault)
	}
	p.faults++
	p.goodUses = 0
	switch {
	case p.faults < maxFaults:
		return fmt.Sprintf("Engine %s %v. It is restarted (fault %d of %d).", p.path, fault, p.faults, maxFaults)
	case p.faults == maxFaults:
		return fmt.Sprintf("Engine %s %v. It is set aside after %d faults.", p.path, fault, maxFaults)
	default:
		return ""
	}
}

func (r *roster) credit(p *program) {
	r.lock.Lock()
	defer r.lock.Unlock()
	p.goodUses++
	if p.goodUses%usesToForgive == 0 && p.faults > 0 && p.faults < maxFaults {
		p.faults--
	}
}

func (r *roster) close() {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.closed = true
	if r.watcher != nil {
		_ = r.watcher.Close() // Nothing is lost if it fails.
	}
	r.watching.Wait()
}
