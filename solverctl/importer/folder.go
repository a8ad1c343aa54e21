package importer

import (
	"context"
	"fmt"
	"path/filepath"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/solution"
)

func readFolder(ctx context.Context, im *run) error {
	specs, err := book.Specs(im.path)
	if err != nil {
		return err
	}
	for _, spec := range specs {
		solution, err := book.OpenSolution(ctx, spec)
		if err != nil {
			return err
		}
		if err := readSolution(ctx, im, solution, audit.PlainText(filepath.Base(spec))); err != nil {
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
func readSolution(ctx context.Context, im *run, sol *book.Solution, name string) error {
	root := sol.Opening.End()
	h := im.addDestination(solution.Target{Line: sol.Opening, Winner: root.Turn()})
	folder := &folderReader{sol, map[board.Key]bool{}, map[board.Key]bool{}}
	for _, skip := range sol.Skips {
		if err := folder.takeSkip(im, h, skip); err != nil {
			return err
		}
	}
	// The Solver's "Auto from here" writes a book that starts at some position below the opening, and does not say which.
	var partial []book.NamedBook
	for _, finished := range sol.Books {
		if !startsAt(finished.Book, sol.Opening, h.target.Winner) && !startsAt(finished.Book, sol.Branch, h.target.Winner) && !finished.EndsEarly() {
			partial = append(partial, finished)
			continue
		}
		if err := walkBook(ctx, im, finished, h, folder); err != nil {
			return fmt.Errorf("%s: %w", finished.Name, err)
		}
	}
	if !sol.HasData() && len(partial) == 0 {
		return nil
	}
	// The data files hold the work since the books were made, and all of it if they never were.
	reached := map[string]bool{}
	err := folder.walk(ctx, im, im.newStaged("the engine of "+name), h, func(position *board.Position, _ board.Line) (fileMove, bool, error) {
		if folder.skipped[position.Key()] {
			return fileMove{}, false, nil
		}
		record, found := sol.Choice(position)
		for _, part := range partial {
			if _, held := part.Find(position); held {
				reached[part.Name] = true
				record, found = sol.Find(position)
			}
		}
		if !found && len(partial) > 0 {
			record, found = sol.Find(position)
		}
		if moves := position.Moves(); !found && len(moves) == 1 {
			// The Solver does not save a forced move.
			return fileMove{move: moves[0], tentative: true, implied: true}, true, nil
		}
		return fileMove{move: record.Move, plies: record.Weight.Plies(), tentative: true}, found, nil
	})
	for _, part := range partial {
		if !reached[part.Name] {
			im.summary.reject("%s: no move of %s leads to its records; import it alone with --moves", audit.PlainText(part.Name), name)
		}
	}
	if unreached := sol.Overrides() - len(folder.overridden); unreached > 0 {
		im.summary.reject("overrides of %s that no book or engine move leads to, so that their positions are unknown: %d", name, unreached)
	}
	return err
}

func (f *folderReader) takeSkip(im *run, h *destination, skip book.Skip) error {
	end, decision := skip.Line.End(), record.Decision{Action: record.Skip, Line: skip.Line, Winner: h.target.Winner, Plies: skip.Plies}
	switch {
	case end.Turn() != h.target.Winner:
		im.summary.reject("the skipped branch %s ends at the defender's turn, where the Solver ignores it", skip.Line)
		return nil
	case skip.Plies == 0:
		decision.Action, decision.Text = record.Note, "Skipped as a draw."
	}
	f.skipped[end.Key()] = true
	return im.stageDecision(h, decision)
}

// walk is stageInto from the opening and from the branch that was being worked on. A nil reader has only the opening.
func (f *folderReader) walk(ctx context.Context, im *run, o *staged, h *destination, ask moveSource) error {
	if f == nil {
		return im.stageInto(ctx, o, h, h.target.Line, ask)
	}
	for _, root := range []board.Line{f.Opening, f.Branch} {
		err := im.stageInto(ctx, o, h, root, func(position *board.Position, line board.Line) (fileMove, bool, error) {
			if err := f.takeOverride(im, h, position, line); err != nil {
				return fileMove{}, false, err
			}
			given, found, err := ask(position, line)
			if given.move == board.NoMove && f.skipped[position.Key()] {
				// The skip's decision gives the length, so that undoing it takes the length away.
				return fileMove{}, true, err
			}
			return given, found, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *folderReader) takeOverride(im *run, h *destination, position *board.Position, line board.Line) error {
	entry, overridden := f.Override(position)
	if !overridden || f.overridden[position.Key()] {
		return nil
	}
	if !isPlayable(line) {
		return nil
	}
	f.overridden[position.Key()] = true
	if !position.IsLegal(entry.Move) {
		im.summary.reject("after %s, the override %s is not legal", line, entry.Move)
		return nil
	}
	return im.stageDecision(h, record.Decision{Action: record.Override, Line: line.Then(), Winner: h.target.Winner, Move: entry.Move})
}
