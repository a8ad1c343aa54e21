package exchange

import (
	"context"
	"errors"
	"fmt"
	"io"

	"lastpiece/board"
	"lastpiece/solverctl/exchange/book"
)

// ErrBookVariant is returned for a book of atomic chess.
var ErrBookVariant = errors.New("there are books of antichess only")

// WriteSolution writes a solution in the Solver's book format, and returns the number of positions that it leaves out.
// easy, which may be nil, says which those are. The first ones stay, and the records that stay are unchanged.
func WriteSolution(ctx context.Context, w io.Writer, outline *Outline, easy func(*board.Position) bool) (omitted int, _ error) {
	if len(outline.tops) == 0 {
		return 0, errors.New("the game ends before the winner has a move, so a book would be empty")
	}
	const (
		unreached = iota
		reached
		first
	)
	states, records := make([]uint8, len(outline.nodes)), []book.Record{}
	for _, top := range outline.tops {
		states[top] = first
	}
	for i := outlineIndex(len(outline.nodes)) - 1; i >= 0; i-- {
		n := &outline.nodes[i]
		switch position := n.key.Position(); {
		case ctx.Err() != nil:
			return 0, ctx.Err()
		case position.Variant() != board.Antichess:
			return 0, ErrBookVariant
		case n.Plies > book.MostPlies:
			return 0, fmt.Errorf("a book cannot hold a win of more than %d plies", book.MostPlies)
		case states[i] == first || states[i] == reached && (easy == nil || !easy(&position)):
			records = append(records, book.Record{Key: book.KeyOf(&position), Move: n.Move, Weight: book.WinIn(n.Plies), Learn: n.size})
			for _, child := range outline.childrenOf(i) {
				states[child] = max(states[child], reached)
			}
		}
	}
	return len(outline.nodes) - len(records), book.Write(w, records)
}

var ErrChessBook = fmt.Errorf("this is a book of standard or atomic chess, with castling rights: %w", ErrBookVariant)
