package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"lastpiece/board"
	"lastpiece/internal/spill"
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
	reached, parts := spill.NewArray[bool](outline.space), newParts(outline.space)
	for range outline.nodes.Len() {
		reached.Append(false)
	}
	var children []outlineIndex
	for i := outline.nodes.Len() - 1; i >= 0; i-- {
		n := outline.nodes.Get(i)
		switch position := n.Key.Position(); {
		case ctx.Err() != nil || outline.space.Err() != nil:
			return 0, cmp.Or(outline.space.Err(), ctx.Err())
		case position.Variant() != board.Antichess:
			return 0, ErrBookVariant
		case n.Value.Plies > book.MostPlies:
			return 0, fmt.Errorf("a book cannot hold a win of more than %d plies", book.MostPlies)
		case slices.Contains(outline.tops, outlineIndex(i)) || reached.Get(i) && (easy == nil || !easy(&position)):
			key := book.KeyOf(&position)
			parts[key>>(64-partBits)].Append(book.Record{Key: key, Move: n.Value.Move, Weight: book.WinIn(n.Value.Plies), Learn: outline.sizes.Get(i)})
			children = outline.appendChildren(children[:0], outlineIndex(i))
			for _, child := range children {
				reached.Set(int(child), true)
			}
		default:
			omitted++
		}
	}
	var records []book.Record
	for _, part := range parts {
		records = records[:0]
		for _, record := range part.All() {
			records = append(records, record)
		}
		if err := cmp.Or(outline.space.Err(), ctx.Err()); err != nil {
			return 0, err
		}
		if err := book.Write(w, records); err != nil {
			return 0, err
		}
	}
	return omitted, nil
}

// Keys are spread evenly, so their first bits divide a book into parts that can be sorted in memory one by one.
const partBits = 7

func newParts(space *spill.Space) (parts [1 << partBits]*spill.Array[book.Record]) {
	for i := range parts {
		parts[i] = spill.NewArray[book.Record](space)
	}
	return parts
}

var ErrChessBook = fmt.Errorf("this is a book of standard or atomic chess, with castling rights: %w", ErrBookVariant)
