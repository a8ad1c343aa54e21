// Package importer merges other people's files. Each format's reader stages its moves and decisions, and one pipeline
// replays and stores them.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// An Importer merges other people's files into one database.
type Importer struct {
	Facts *facts.Store
	// Original is set when the database is a copy that stands in for that file.
	Original string
}

// ErrRefused marks the error of an import that found its file unfit, and changed nothing.
var ErrRefused = errors.New("refused")

// Options say what a file does not. The zero value will do for most.
type Options struct {
	// Root is where a lone book starts. When nil, that is the opening in the book's name.
	Root *board.Line
	// Winner is the side that a lone book or a study plays for. When nil, the file or a solution that it meets tells.
	Winner *board.Color
	// Variant is that of PGN without a Variant tag.
	Variant board.Variant
	// Reading says whether PGN is a study or plain games.
	Reading Reading
	// TakeDecisions takes even those that may lengthen or reopen a solution, which otherwise become suggestions.
	TakeDecisions bool
	// Progress, which may be nil, hears the stage (such as "reading" or "storing") and the positions so far.
	Progress func(stage string, positions board.Positions)
}

// Import merges a file or a solution folder, whose kind it works out. It takes no lock, so a run may be going on.
//
// The whole file is read before anything is stored, and an error that wraps ErrRefused has changed nothing. What is
// stored has been replayed by the checker and goes in from the ends up, so stopping midway leaves a sound part.
func (w *Importer) Import(ctx context.Context, path string, options Options) (_ Imported, err error) {
	im := &run{Importer: w, path: path, name: audit.SourceName(path), options: options, batch: firstBatch, summary: Imported{File: path}, space: spill.NewSpace(w.Facts.Limits)}
	defer im.space.Close()
	defer func() {
		if im.release != nil {
			err = errors.Join(err, im.release())
		}
	}()
	unfit := cmp.Or(im.readFile(ctx), im.checkWinner())
	if err := cmp.Or(ctx.Err(), im.space.Err(), im.ownFailure); err != nil {
		return Imported{File: path}, err
	}
	if unfit != nil {
		return Imported{File: path, Format: im.summary.Format}, refusal{path, unfit}
	}
	err = im.merge(ctx)
	return im.summary, cmp.Or(im.space.Err(), err)
}

// A refusal is ErrRefused with the file and the cause.
type refusal struct {
	path  string
	cause error
}

func (r refusal) Error() string {
	cause := r.cause
	if failure, ok := errors.AsType[*fs.PathError](cause); ok && failure.Path == r.path {
		cause = failure.Err
	}
	// Some readers name the file themselves.
	text := strings.TrimPrefix(cause.Error(), r.path+": ")
	return r.path + ": " + strings.TrimPrefix(text, filepath.Base(r.path)+": ")
}

func (r refusal) Unwrap() []error { return []error{ErrRefused, r.cause} }

// A run is one call of Import. A format's reader fills it in, and must not write to the store: merge does.
type run struct {
	*Importer
	path string
	// name is the source of what is assumed, and the author of decisions that have none.
	name    string
	options Options
	summary Imported
	stored  board.Positions
	// batch is how many positions the next transaction stores.
	batch int
	// space holds all that grows with the number of positions.
	space *spill.Space
	// ownFailure is one of our own database while the file was read, which is no reason to refuse that.
	ownFailure error

	// destinations are the solutions that the file speaks of.
	destinations []*destination
	// before holds where each solution stood.
	before map[record.SolutionID]solution.Result
	// staged are the moves to replay, and decisions the decisions to merge.
	staged    []*staged
	decisions []stagedDecision
	// theirClashes describe those that still wait for review in another database.
	theirClashes map[solution.WorkKey]string

	// Any of these may be nil. storeParts stores a file that is too large to be staged, afterwards stores what only
	// orders the work, and release lets go of the file.
	storeParts func(context.Context) error
	afterwards func(context.Context) error
	release    func() error
}

func (im *run) progress(stage string, positions board.Positions) {
	if im.options.Progress != nil {
		im.options.Progress(stage, positions)
	}
}

func (im *run) merge(ctx context.Context) error {
	if len(im.destinations) == 0 && len(im.staged) == 0 && len(im.decisions) == 0 && im.afterwards == nil {
		return nil
	}
	if err := im.Facts.Read(ctx, im.noteStandings); err != nil {
		return err
	}
	if err := im.findSolutions(ctx); err != nil {
		return err
	}
	if im.storeParts != nil {
		if err := im.storeParts(ctx); err != nil {
			return err
		}
	}
	for _, o := range im.staged {
		if err := im.storeStaged(ctx, o); err != nil {
			return err
		}
	}
	err := inTurns(ctx, im, im.destinations, func(l *facts.Ledger, h *destination) { l.BackUpLine(h.target.Line, h.target.Winner) })
	if err != nil {
		return err
	}
	if err := im.mergeDecisions(ctx); err != nil {
		return err
	}
	if im.afterwards != nil {
		if err := im.afterwards(ctx); err != nil {
			return err
		}
	}
	return errors.Join(im.Facts.DB.Sync(ctx), im.Facts.Read(ctx, im.reportSolutions))
}

const (
	// An import writes for about turnTime at a go, and then leaves the file to others for pauseTime.
	turnTime  = 100 * time.Millisecond
	pauseTime = 10 * time.Millisecond
)

// takeTurn is a write that should end soon after timeIsUp says so. Its time counts from the end of its first item,
// which may have had to read much.
func (im *run) takeTurn(ctx context.Context, body func(l *facts.Ledger, timeIsUp func() bool) error) error {
	started, asked := time.Now(), 0
	var ends time.Time
	err := im.Facts.Write(ctx, func(l *facts.Ledger) error {
		l.Merging = true
		err := body(l, func() bool {
			asked++
			if asked <= 2 {
				ends = time.Now().Add(turnTime)
			}
			return time.Now().After(ends)
		})
		return cmp.Or(im.space.Err(), err)
	})
	time.Sleep(min(pauseTime, time.Since(started)/4))
	return err
}

// inTurns stores items in as many turns as they take.
func inTurns[Item any](ctx context.Context, im *run, items []Item, store func(*facts.Ledger, Item)) (err error) {
	for len(items) > 0 && err == nil {
		err = im.takeTurn(ctx, func(l *facts.Ledger, timeIsUp func() bool) error {
			for ; len(items) > 0 && !timeIsUp(); items = items[1:] {
				store(l, items[0])
			}
			return nil
		})
	}
	return err
}

// checkWinner refuses a proof that is for the other side than was asked for.
func (im *run) checkWinner() error {
	for _, h := range im.destinations {
		if im.options.Winner != nil && h.theirs == nil && h.target.Winner != *im.options.Winner {
			return fmt.Errorf("it is a win for %s, not for %s", h.target.Winner.Title(), im.options.Winner.Title())
		}
	}
	return nil
}

func (w *Importer) isOwnFile(path string) bool {
	ours, ourErr := os.Stat(cmp.Or(w.Original, w.Facts.DB.Path()))
	other, otherErr := os.Stat(path)
	return ourErr == nil && otherErr == nil && os.SameFile(ours, other)
}

func (im *run) readFile(ctx context.Context) (err error) {
	im.summary.Format, err = format.OfFile(im.path)
	if errors.Is(err, format.ErrUnknown) && im.options.Root != nil {
		im.summary.Format = format.Book
	} else if err != nil {
		return err
	}
	switch im.summary.Format {
	case format.Certificate:
		return readCertificate(ctx, im)
	case format.Study:
		return readPGN(ctx, im)
	case format.Book:
		return readBook(ctx, im)
	case format.Watkins:
		return readWatkins(ctx, im)
	case format.SolutionFolder:
		return readFolder(ctx, im)
	case format.Database:
		return readDatabase(ctx, im)
	case format.Guide:
		return errors.New("a guide holds no proof to import: give it to solve with --guide")
	}
	return format.ErrUnknown
}
