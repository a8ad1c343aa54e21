package guide

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exchange/ucilines"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/solution"
)

func read(ctx context.Context, path string, target solution.Target, warn func(string)) (Guide, error) {
	kind, err := format.OfFile(path)
	if err != nil {
		return nil, err
	}
	switch kind {
	case format.Certificate:
		return certificateGuide(ctx, path, target)
	case format.Study, format.Guide:
		return textGuide(ctx, path, target, warn)
	case format.Watkins:
		return watkinsGuide(ctx, path, target)
	case format.SolutionFolder:
		if _, err := book.Specs(path); err != nil {
			if lines, err := folderGuide(ctx, path, target); lines != nil || err != nil {
				return lines, err
			}
			return nil, fmt.Errorf("it has no lines of moves in .txt or .txt.gz files, and is %w", err)
		}
		return bookGuide(ctx, path, kind, target)
	case format.Book:
		return bookGuide(ctx, path, kind, target)
	}
	return nil, errors.New("a database cannot be a guide: import it instead")
}

var errOtherWinner = errors.New("the winner here")

// checkAim refuses a guide that was made for another game or for the other side.
func checkAim(target solution.Target, variant board.Variant, winner board.Color) error {
	switch {
	case variant != target.Line.Start.Variant():
		return fmt.Errorf("it is for %s, and the position is %s", variant, target.Line.Start.Variant())
	case winner != target.Winner:
		return fmt.Errorf("it is a win for %s, and %w is %s", winner.Title(), errOtherWinner, target.Winner.Title())
	}
	return nil
}

func certificateGuide(ctx context.Context, path string, target solution.Target) (Guide, error) {
	text, err := exchange.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = text.Close() }()
	certificate, err := certificate.Read(ctx, text, nil, nil)
	if err != nil {
		return nil, err
	}
	return OfStrategy(certificate.Move), checkAim(target, certificate.Root.Variant(), certificate.Winner)
}

// withText opens a file, and shows its start beforehand.
func withText(path string, read func(in io.Reader, head []byte) error) error {
	const headBytes = 64 << 10
	text, err := exchange.OpenText(path)
	if err != nil {
		return err
	}
	defer func() { _ = text.Close() }()
	in := bufio.NewReaderSize(text, headBytes)
	// A failure to read comes again below, with its place.
	head, _ := in.Peek(headBytes)
	return read(in, head)
}

// textGuide reads PGN, or lines of moves.
func textGuide(ctx context.Context, path string, target solution.Target, warn func(string)) (guide Guide, err error) {
	err = withText(path, func(in io.Reader, head []byte) (err error) {
		if ucilines.Begins(head) {
			lines := newLines()
			guide = lines
			return lines.add(ctx, in, target)
		}
		guide, err = OfStudy(ctx, pgn.Readable(pgn.Games(in, target.Line.Start.Variant()), func(fault *pgn.GameError) error {
			warn("the guide's " + fault.Error() + ": that game is left out")
			return ctx.Err()
		}), target.Winner)
		return err
	})
	return guide, err
}

func watkinsGuide(ctx context.Context, path string, target solution.Target) (Guide, error) {
	file, err := watkins.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := checkAim(target, board.Antichess, file.Winner()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return OfWatkins(file), nil
}

// bookGuide needs no winner: a book's keys hold the side to move, so one for the other side is merely silent.
func bookGuide(ctx context.Context, path string, kind format.Format, target solution.Target) (Guide, error) {
	if target.Line.Start.Variant() != board.Antichess {
		return nil, exchange.ErrBookVariant
	}
	if kind == format.Book {
		lone, err := book.Open(ctx, path)
		if err == nil && lone.IsForChess() {
			err = exchange.ErrChessBook
		}
		return OfBooks(lone), err
	}
	specs, err := book.Specs(path)
	if err != nil {
		return nil, err
	}
	books := make([]Book, len(specs))
	for i, spec := range specs {
		if books[i], err = book.OpenSolution(ctx, spec); err != nil {
			return nil, err
		}
	}
	return OfBooks(books...), nil
}
