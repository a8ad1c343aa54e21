package solverctl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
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
	if err := im.readFile(ctx); ctx.Err() != nil {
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
	// offers are the moves to replay, and wishes the decisions to merge.
	offers []*offer
	wishes []wish
	// theirClashes describe those that still wait for review in another database.
	theirClashes map[workKey]string

	// Any of these may be nil. pieces stores a file that is too large to be offered, afterwards stores what only
	// orders the work, and release lets go of the file.
	pieces     func(context.Context) error
	afterwards func(*ledger) error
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
	if err := im.write(ctx, im.settleHomes); err != nil {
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
	err := im.write(ctx, func(l *ledger) error {
		for _, h := range im.homes {
			l.backUpLine(h.target.Line, h.target.Winner)
		}
		if im.mergeWishes(l); im.afterwards != nil {
			return im.afterwards(l)
		}
		return nil
	})
	if err != nil {
		return err
	}
	lasting := context.WithoutCancel(ctx)
	return errors.Join(im.store.Sync(lasting), im.read(lasting, im.reportHomes))
}
