package solverctl

import (
	"context"
	"fmt"
	"path/filepath"

	"lastpiece/board"
	"lastpiece/solverctl/exchange/book"
)

func (im *importer) readFolder(ctx context.Context) error {
	specs, err := book.Specs(im.path)
	if err != nil {
		return err
	}
	for _, spec := range specs {
		solution, err := book.OpenSolution(ctx, spec)
		if err != nil {
			return err
		}
		if err := im.readSolution(ctx, solution, plainText(filepath.Base(spec))); err != nil {
			return err
		}
	}
	return nil
}

// A folderReader adds a solution's overrides and skipped branches to the walks of its books and data.
type folderReader struct {
	*book.Solution
	skipped, overridden map[board.Key]bool
}

// readSolution walks each book by itself: the moves of two together could go round.
func (im *importer) readSolution(ctx context.Context, solution *book.Solution, name string) error {
	root := solution.Opening.End()
	h := im.home(Target{Line: solution.Opening, Winner: root.Turn()})
	folder := &folderReader{solution, map[board.Key]bool{}, map[board.Key]bool{}}
	for _, skip := range solution.Skips {
		if err := folder.takeSkip(im, h, skip); err != nil {
			return err
		}
	}
	// The Solver's "Auto from here" writes a book that starts at some position below the opening, and does not say which.
	var partial []book.NamedBook
	for _, finished := range solution.Books {
		if !startsAt(finished.Book, solution.Opening, h.target.Winner) && !startsAt(finished.Book, solution.Branch, h.target.Winner) && !finished.EndsEarly() {
			partial = append(partial, finished)
			continue
		}
		if err := im.walkBook(ctx, finished, h, folder); err != nil {
			return fmt.Errorf("%s: %w", finished.Name, err)
		}
	}
	if !solution.HasData() && len(partial) == 0 {
		return nil
	}
	// The data files hold the work since the books were made, and all of it if they never were.
	reached := map[string]bool{}
	err := folder.walk(ctx, im, im.newOffer("the engine of "+name), h, func(position *board.Position, _ []board.Move) (word, bool, error) {
		if folder.skipped[position.Key()] {
			return word{}, false, nil
		}
		record, found := solution.Choice(position)
		for _, part := range partial {
			if _, held := part.Find(position); held {
				reached[part.Name] = true
				record, found = solution.Find(position)
			}
		}
		if !found && len(partial) > 0 {
			record, found = solution.Find(position)
		}
		if moves := position.Moves(); !found && len(moves) == 1 {
			// The Solver does not save a forced move.
			return word{move: moves[0], tentative: true, implied: true}, true, nil
		}
		return word{move: record.Move, plies: record.Weight.Plies(), tentative: true}, found, nil
	})
	for _, part := range partial {
		if !reached[part.Name] {
			im.summary.reject("%s: no move of %s leads to its records; import it alone with --moves", plainText(part.Name), name)
		}
	}
	if unreached := solution.Overrides() - len(folder.overridden); unreached > 0 {
		im.summary.reject("overrides of %s that no book or engine move leads to, so that their positions are unknown: %d", name, unreached)
	}
	return err
}

func (f *folderReader) takeSkip(im *importer, h *home, skip book.Skip) error {
	end, decision := skip.Line.End(), Decision{Action: Skip, Line: skip.Line, Winner: h.target.Winner, Plies: skip.Plies}
	switch {
	case end.Turn() != h.target.Winner:
		im.summary.reject("the skipped branch %s ends at the defender's turn, where the Solver ignores it", skip.Line)
		return nil
	case skip.Plies == 0:
		decision.Action, decision.Text = Note, "Skipped as a draw."
	}
	f.skipped[end.Key()] = true
	return im.wish(h, decision)
}

// walk is walkInto from the opening and from the branch that was being worked on. A nil reader has only the opening.
func (f *folderReader) walk(ctx context.Context, im *importer, o *offer, h *home, ask informant) error {
	if f == nil {
		return im.walkInto(ctx, o, h, h.target.Line, ask)
	}
	for _, root := range []board.Line{f.Opening, f.Branch} {
		err := im.walkInto(ctx, o, h, root, func(position *board.Position, line []board.Move) (word, bool, error) {
			if err := f.takeOverride(im, h, position, root, line); err != nil {
				return word{}, false, err
			}
			said, found, err := ask(position, line)
			if said.move == board.NoMove && f.skipped[position.Key()] {
				// The skip's decision gives the length, so that undoing it takes the length away.
				return word{}, true, err
			}
			return said, found, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *folderReader) takeOverride(im *importer, h *home, position *board.Position, root board.Line, moves []board.Move) error {
	record, overridden := f.Override(position)
	if !overridden || f.overridden[position.Key()] {
		return nil
	}
	line := root.Then(moves...)
	if !isPlayable(line) {
		return nil
	}
	if f.overridden[position.Key()] = true; !position.IsLegal(record.Move) {
		im.summary.reject("after %s, the override %s is not legal", line, record.Move)
		return nil
	}
	return im.wish(h, Decision{Action: Override, Line: line, Winner: h.target.Winner, Move: record.Move})
}
