package uci

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lastpiece/board"
)

// ErrNoEngine means that no engine plays the variant: none was wanted or found, all are set aside, or the pool is closed.
var ErrNoEngine = errors.New("no engine")

// A Pool lends out engines. It is safe for concurrent use.
//
// A caller waits while its engine searches, so the pool runs no more processes at once than it has callers,
// and a worker that asks an engine spends its own share of the threads.
type Pool struct {
	config Config
	roster roster

	lock    sync.Mutex
	idle    []*Engine
	running map[*Engine]bool // idle or lent; nil once the pool is closed
	told    map[string]bool
}

// NewPool checks the settings. It starts nothing, and searches no folder, until an engine is needed.
func NewPool(config Config) (*Pool, error) {
	config, err := config.checked()
	if err != nil {
		return nil, err
	}
	p := &Pool{config: config, running: map[*Engine]bool{}, told: map[string]bool{}}
	p.roster.notify = p.tellOnce
	switch strings.ToLower(config.Engine) {
	case None:
	case Auto, "":
		p.roster.searches = true
		if config.Folder != "" {
			p.roster.folder, err = filepath.Abs(config.Folder)
		}
	default:
		var path string
		if path, err = exec.LookPath(config.Engine); err == nil {
			path, err = filepath.Abs(path)
		}
		p.roster.programs = []*program{{file: file{path: path}}}
	}
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err // Its text repeats the name.
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the engine %q: %w", config.Engine, err)
	}
	return p, nil
}

// Available reports whether there is an engine that has not been set aside for the variant. It starts none.
func (p *Pool) Available(variant board.Variant) bool { return p.roster.first(variant) != nil }

// Use lends an engine to work, and returns work's error, ErrNoEngine or ctx's.
// If the engine fails on the way, work is called again with a restarted one or the next, so it must begin afresh.
func (p *Pool) Use(ctx context.Context, variant board.Variant, work func(*Engine) error) error {
	for ctx.Err() == nil {
		chosen := p.roster.first(variant)
		if chosen == nil {
			return fmt.Errorf("%w plays %s", ErrNoEngine, variant)
		}
		engine, fault := p.take(ctx, chosen, variant)
		if fault == nil {
			err := work(engine)
			if fault = engine.unusable; fault == nil {
				p.roster.credit(chosen)
				p.giveBack(engine)
				return err
			}
			p.discard(engine)
		}
		if ctx.Err() == nil && !p.isClosed() {
			p.roster.blame(chosen, variant, fault)
		}
	}
	return ctx.Err()
}

// Close ends every engine, also those that are lent out.
func (p *Pool) Close() {
	p.roster.close()
	p.lock.Lock()
	running := p.running
	p.running, p.idle = nil, nil
	p.lock.Unlock()
	for engine := range running {
		engine.process.kill()
	}
}

func (p *Pool) take(ctx context.Context, chosen *program, variant board.Variant) (*Engine, error) {
	if engine := p.takeIdle(chosen, variant); engine != nil {
		if engine.program == chosen && engine.variant == variant {
			return engine, nil
		}
		// Its memory goes to the process that is wanted now.
		p.discard(engine)
	}
	started, err := startProcess(chosen.path, p.config.Patience)
	if err != nil {
		return nil, err
	}
	engine := &Engine{process: started, program: chosen, variant: variant, name: printable(filepath.Base(chosen.path))}
	if err = p.enrol(engine); err == nil {
		err = engine.greet(ctx, p.config, p.tellOnce)
	}
	if err != nil {
		p.discard(engine)
		return nil, err
	}
	return engine, nil
}

// takeIdle prefers the fitting engine that was used last, whose hash table is the warmest. It may give any other, or nil.
func (p *Pool) takeIdle(chosen *program, variant board.Variant) *Engine {
	p.lock.Lock()
	defer p.lock.Unlock()
	for i, engine := range slices.Backward(p.idle) {
		if i == 0 || engine.program == chosen && engine.variant == variant {
			p.idle = slices.Delete(p.idle, i, i+1)
			return engine
		}
	}
	return nil
}

func (p *Pool) enrol(engine *Engine) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.running == nil {
		return ErrNoEngine
	}
	p.running[engine] = true
	return nil
}

func (p *Pool) giveBack(engine *Engine) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.running != nil {
		p.idle = append(p.idle, engine)
	}
}

func (p *Pool) discard(engine *Engine) {
	engine.process.kill()
	p.lock.Lock()
	defer p.lock.Unlock()
	delete(p.running, engine)
}

func (p *Pool) isClosed() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.running == nil
}

// tellOnce spares the user a message from each process that meets the same thing.
func (p *Pool) tellOnce(message string) {
	p.lock.Lock()
	again := p.told[message]
	p.told[message] = true
	p.lock.Unlock()
	if !again {
		p.config.Notify(message)
	}
}
