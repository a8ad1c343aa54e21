package solverctl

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
	"unicode"

	"lastpiece/board"
)

// ErrRefused marks the error of an import that found its file unfit, and changed nothing.
var ErrRefused = errors.New("refused")

// ImportOptions say what a file does not. The zero value will do for most.
type ImportOptions struct {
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
	// Progress, which may be nil, hears the stage ("reading" or "storing") and the positions so far.
	Progress func(stage string, positions board.Positions)

	// batch, if set, replaces importBatch, and settle the time for which an inbox lets a file rest.
	batch  int
	settle time.Duration
}

// Import merges a file or a solution folder, whose kind it works out. It takes no lock, so a run may be going on.
//
// The whole file is read before anything is stored, and an error that wraps ErrRefused has changed nothing. What is
// stored has been replayed by the checker and goes in from the ends up, so stopping midway leaves a sound part.
func (w *Workbench) Import(ctx context.Context, path string, options ImportOptions) (_ Imported, err error) {
	im := &importer{Workbench: w, path: path, name: sourceName(path), asked: options, summary: Imported{File: path}}
	defer func() {
		if im.release != nil {
			err = errors.Join(err, im.release())
		}
	}()
	if err := cmp.Or(im.readFile(ctx), im.checkWinner()); ctx.Err() != nil {
		return Imported{File: path}, ctx.Err()
	} else if err != nil {
		return Imported{File: path, Format: im.summary.Format}, refusal{path, err}
	}
	err = im.merge(ctx)
	return im.summary, err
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

// An importer is one call of Import. A format's reader fills it in, and must not write to the store: merge does.
type importer struct {
	*Workbench
	path string
	// name is the source of what is assumed, and the author of decisions that have none.
	name    string
	asked   ImportOptions
	summary Imported

	// homes are the solutions that the file speaks of.
	homes []*home
	// before holds where each solution stood.
	before map[SolutionID]Result
	// offers are the moves to replay, and wishes the decisions to merge.
	offers []*offer
	wishes []wish
	// theirClashes describe those that still wait for review in another database.
	theirClashes map[workKey]string

	// Any of these may be nil. pieces stores a file that is too large to be offered, afterwards stores what only
	// orders the work, and release lets go of the file.
	pieces     func(context.Context) error
	afterwards func(context.Context) error
	release    func() error
}

func sourceName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return plainText(filepath.Base(path))
}

// plainText makes a name from a file fit to be shown on one line.
func plainText(name string) string {
	return fmt.Sprintf("%.*s", maxNameLength, strings.Join(strings.FieldsFunc(strings.ToValidUTF8(name, "?"), unicode.IsControl), " "))
}

func (im *importer) progress(stage string, positions board.Positions) {
	if im.asked.Progress != nil {
		im.asked.Progress(stage, positions)
	}
}

func (im *importer) merge(ctx context.Context) error {
	if len(im.homes) == 0 && len(im.offers) == 0 && len(im.wishes) == 0 && im.afterwards == nil {
		return nil
	}
	if err := im.read(ctx, im.noteStandings); err != nil {
		return err
	}
	if err := im.settleHomes(ctx); err != nil {
		return err
	}
	if im.pieces != nil {
		if err := im.pieces(ctx); err != nil {
			return err
		}
	}
	for _, o := range im.offers {
		if err := im.storeOffer(ctx, o); err != nil {
			return err
		}
	}
	err := inTurns(ctx, im, im.homes, func(l *ledger, h *home) { l.backUpLine(h.target.Line, h.target.Winner) })
	if err != nil {
		return err
	}
	if err := im.mergeWishes(ctx); err != nil {
		return err
	}
	if im.afterwards != nil {
		if err := im.afterwards(ctx); err != nil {
			return err
		}
	}
	return errors.Join(im.store.Sync(ctx), im.read(ctx, im.reportSolutions))
}

const (
	// An import writes for about turnTime at a go, and then leaves the file to others for pauseTime.
	turnTime  = 100 * time.Millisecond
	pauseTime = 10 * time.Millisecond
)

// takeTurn is a write that should end soon after timeIsUp says so. Its time counts from the end of its first item,
// which may have had to read much.
func (im *importer) takeTurn(ctx context.Context, body func(l *ledger, timeIsUp func() bool) error) error {
	started, asked := time.Now(), 0
	var ends time.Time
	err := im.write(ctx, func(l *ledger) error {
		return body(l, func() bool {
			asked++
			if asked <= 2 {
				ends = time.Now().Add(turnTime)
			}
			return time.Now().After(ends)
		})
	})
	time.Sleep(min(pauseTime, time.Since(started)/4))
	return err
}

// inTurns stores items in as many turns as they take.
func inTurns[Item any](ctx context.Context, im *importer, items []Item, store func(*ledger, Item)) (err error) {
	for len(items) > 0 && err == nil {
		err = im.takeTurn(ctx, func(l *ledger, timeIsUp func() bool) error {
			for ; len(items) > 0 && !timeIsUp(); items = items[1:] {
				store(l, items[0])
			}
			return nil
		})
	}
	return err
}

// Rehearse runs work on a copy of the file, which it then deletes: a dry run that says exactly what would happen.
func (w *Workbench) Rehearse(ctx context.Context, work func(*Workbench) error) error {
	// The system's temporary folder may be in memory.
	folder, err := os.MkdirTemp(filepath.Dir(w.store.Path()), ".lastpiece-*.part")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, filepath.Base(w.store.Path()))
	if err := w.store.CopyTo(ctx, path); err != nil {
		return err
	}
	rehearsal, err := OpenWorkbench(path, w.options)
	if err != nil {
		return err
	}
	return errors.Join(work(rehearsal), rehearsal.Close())
}

// checkWinner refuses a proof that is for the other side than was asked for.
func (im *importer) checkWinner() error {
	for _, h := range im.homes {
		if im.asked.Winner != nil && h.theirs == nil && h.target.Winner != *im.asked.Winner {
			return fmt.Errorf("it is a win for %s, not for %s", h.target.Winner.Title(), im.asked.Winner.Title())
		}
	}
	return nil
}
