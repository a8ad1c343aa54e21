package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/solution"
)

// ErrNoRoot marks the refusal of a lone book whose start is not known. Options.Root supplies it.
var ErrNoRoot = errors.New(`name the book after its opening, as in e3_c5.bin, or give --moves`)

func readBook(ctx context.Context, im *run) error {
	opening, nameErr := book.OpeningOf(im.path)
	if errors.Is(nameErr, book.ErrDataFile) && im.options.Root == nil {
		return nameErr
	}
	records, err := book.Open(ctx, im.path)
	if err != nil {
		return err
	}
	root := *cmp.Or(im.options.Root, &opening)
	switch {
	case records.IsForChess():
		return exchange.ErrChessBook
	case im.options.Variant != board.Antichess || root.Start.Variant() != board.Antichess:
		return exchange.ErrBookVariant
	case im.options.Root == nil && nameErr != nil:
		return fmt.Errorf("the name gives no opening (%w): %w", nameErr, ErrNoRoot)
	}
	end := root.End()
	winner := end.Turn()
	if !startsAt(records, root, winner) {
		// A book of ours may start at the defender's turn.
		winner = winner.Other()
	}
	target := solution.Target{Line: root, Winner: *cmp.Or(im.options.Winner, &winner)}
	if !startsAt(records, root, target.Winner) && !records.EndsEarly() {
		return fmt.Errorf("it has no record for %s: it is cut short, or else %w", solution.DefaultName(solution.Target{Line: root, Winner: end.Turn()}), ErrNoRoot)
	}
	return walkBook(ctx, im, book.NamedBook{Book: records, Name: im.name}, im.addDestination(target), nil)
}

// firstRecords are those of the root, or at the defender's turn those after each defence.
func firstRecords(records *book.Book, root board.Line, winner board.Color) (first []book.Record) {
	positions := []board.Position{root.End()}
	if positions[0].Turn() != winner {
		positions = board.Successors(&positions[0])
	}
	for i := range positions {
		if record, found := records.Find(&positions[i]); found {
			first = append(first, record)
		}
	}
	return first
}

func startsAt(records *book.Book, root board.Line, winner board.Color) bool {
	return len(firstRecords(records, root, winner)) > 0
}

// walkBook stages a finished book. folder is nil for a lone one.
func walkBook(ctx context.Context, im *run, records book.NamedBook, h *destination, folder *folderReader) error {
	cut := fmt.Errorf("the records stop at number %d, before their keys do, so the file is cut short", records.Len())
	if records.EndsEarly() {
		return cut
	}
	missing, missingAtEnd := 0, 0
	o := im.newStaged(audit.PlainText(records.Name))
	err := folder.walk(ctx, im, o, h, func(position *board.Position, _ board.Line) (fileMove, bool, error) {
		record, found := records.Find(position)
		if !found {
			missing++
			if records.EndsBefore(position) {
				missingAtEnd++
			}
		}
		plies := record.Weight.Plies()
		return fileMove{move: record.Move, plies: plies, tentative: plies == 0}, found, nil
	})
	if err != nil {
		return err
	}
	// A cut takes the highest keys and only those, while a line that was left unfinished may have any key.
	first := firstRecords(records.Book, h.target.Line, h.target.Winner)
	countsMore := len(first) < records.Len() && slices.ContainsFunc(first, func(r book.Record) bool { return records.MayBeCutFrom(r.Learn) })
	if missing > 0 && missing == missingAtEnd && countsMore && !book.IsShort(records.Name) {
		return fmt.Errorf("%w; if it is a trimmed book, end its name in _short.bin", cut)
	}
	return nil
}
