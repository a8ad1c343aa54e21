package guide

import (
	"context"

	"lastpiece/board"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/exchange/watkins"
)

// OfStrategy advises the moves of a certificate. It has no sizes.
func OfStrategy(moveAt func(*board.Position) board.Move) Guide {
	return byPosition(func(position *board.Position) (board.Move, Size) { return moveAt(position), 0 })
}

// A Book is one of the record's books, or a solution with all its files.
type Book interface {
	Find(position *board.Position) (book.Record, bool)
}

// OfBooks advises the move of the first book that has one.
func OfBooks(books ...Book) Guide {
	return byPosition(func(position *board.Position) (board.Move, Size) {
		for _, b := range books {
			if record, found := b.Find(position); found && record.Move != board.NoMove {
				return record.Move, Size(record.Learn)
			}
		}
		return board.NoMove, 0
	})
}

// OfWatkins advises the moves of a Watkins proof, and closes the file when it is closed.
func OfWatkins(file *watkins.File) Guide { return watkinsProof{file} }

type watkinsProof struct{ *watkins.File }

func (p watkinsProof) Move(line board.Line) board.Move {
	if moves, err := p.Moves(line); err == nil && len(moves) > 0 {
		return moves[0]
	}
	return board.NoMove
}

func (p watkinsProof) Defences(ctx context.Context, line board.Line) (defences []Defence) {
	branches, _ := p.Branches(ctx, line)
	for _, branch := range branches {
		defences = append(defences, Defence{branch.Move, Size(branch.Size)})
	}
	return defences
}
