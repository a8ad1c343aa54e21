package watkins

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"lastpiece/board"
	"lastpiece/internal/spill"
)

// A Chooser gives the winner's move in a position, or NoMove where a proof ends.
type Chooser func(board.Position) board.Move

// ErrCannotHold is returned for a win that a file has no way to state.
var ErrCannotHold = errors.New("a Watkins proof cannot hold this")

// CanHold says why a file cannot state a win from the end of a line, or returns nil.
func CanHold(line board.Line, winner board.Color) error {
	end, reason := line.End(), ""
	switch {
	case end.Variant() != board.Antichess:
		reason = "the format is for antichess alone"
	case line.Start != board.Start(board.Antichess):
		reason = "the format has no place for a FEN, so give the position as moves from the initial one"
	case len(line.Moves) == 0 && winner != board.White:
		reason = "a file without a prolog is a win for White"
	case end.Turn() == winner && end.CountMoves() == 0:
		reason = "the game is over, and the prolog must end with a move of the winner"
	case len(line.Moves) >= board.MaxLinePlies:
		reason = fmt.Sprintf("the prolog would reach the limit of %d plies", board.MaxLinePlies)
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrCannotHold, reason)
}

// Write writes the win from the end of a line. The prolog runs through the winner's move, which is how a reader knows
// the winner.
func Write(ctx context.Context, w io.Writer, space *spill.Space, line board.Line, winner board.Color, choose Chooser) error {
	if err := CanHold(line, winner); err != nil {
		return err
	}
	if end := line.End(); end.Turn() == winner {
		move := choose(end)
		if !end.IsLegal(move) {
			return fmt.Errorf("there is no legal move to write for %s", end.FEN())
		}
		line = line.Then(move)
	}
	f, err := Build(ctx, space, line, winner, choose)
	if err != nil {
		return err
	}
	table, err := sizeTable(ctx, f, worthKeeping)
	if err == nil {
		_, err = f.built.WriteTo(w)
	}
	if err == nil {
		_, err = w.Write(table)
	}
	return errors.Join(err, f.Close())
}

// sizeTable spares a reader the counting of the large replies.
func sizeTable(ctx context.Context, f *File, least Size) (table []byte, _ error) {
	replies, err := f.appendChildren(nil, root)
	if err != nil {
		return nil, err
	}
	for _, reply := range replies {
		below, err := f.count(ctx, reply.record)
		if err != nil {
			return nil, err
		}
		if below.Size >= least {
			table = appendSize(table, reply.record, below.Size)
		}
	}
	return table, nil
}

func appendSize(table []byte, record Record, size Size) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(table, uint32(record)), uint32(size))
}

// Build lays the win from the end of a line out as records, so that any strategy can be audited as a file is.
// It takes any variant, position and winner. Every line must be played out: no table is asked.
// It keeps within space, which may be nil, and the File must be closed.
func Build(ctx context.Context, space *spill.Space, line board.Line, winner board.Color, choose Chooser) (*File, error) {
	return build(ctx, space, line, winner, choose, 0)
}

// build writes out a position that it has met before again, in full, until the file has so many records.
func build(ctx context.Context, space *spill.Space, line board.Line, winner board.Color, choose Chooser, unfoldTo Record) (*File, error) {
	b := builder{
		ctx: ctx, space: space, winner: winner, choose: choose, unfoldTo: unfoldTo, line: line.Then(),
		header: header{records: 1, prologPlies: len(line.Moves)}, written: spill.NewMap[board.Key, Record](space),
		laid: spill.NewArray[[recordBytes]byte](space),
	}
	defer b.written.Free()
	defer b.laid.Free()
	head := binary.LittleEndian.AppendUint16(make([]byte, 4), uint16(len(line.Moves)))
	position := line.Start
	for _, move := range line.Moves {
		head = binary.LittleEndian.AppendUint16(head, uint16(encodeMove(&position, move)))
		position.Play(move)
	}
	l, err := b.addBelow(root, position)
	if err := cmp.Or(space.Err(), err); err != nil {
		return nil, err
	}
	b.written.Free()
	binary.LittleEndian.PutUint32(head, uint32(l|link(b.records)))
	flat, err := b.laid.Flatten(head)
	if err != nil {
		return nil, err
	}
	f := newFile(flat.Bytes, b.header, line, winner)
	f.built, f.release = flat, flat.Close
	return f, nil
}

type builder struct {
	ctx      context.Context
	space    *spill.Space
	winner   board.Color
	choose   Chooser
	unfoldTo Record

	header
	// laid has the records after the root.
	laid *spill.Array[[recordBytes]byte]
	// written gives the record that holds a position's children, or root while they are being written.
	written *spill.Map[board.Key, Record]
	line    board.Line
	// moves is a stack of the move lists along the line.
	moves []board.Move
}

// addBelow writes what follows the last record, and gives that record's link as it would be without a sibling.
func (b *builder) addBelow(record Record, position board.Position) (link, error) {
	key := position.Key()
	index, earlier, met := b.written.Find(&key)
	switch {
	case met && earlier == root:
		return 0, fmt.Errorf("after %s, the position repeats", b.line)
	case met && record >= b.unfoldTo:
		return transposes | link(earlier), nil
	case len(b.line.Moves)-b.prologPlies > board.MaxLinePlies:
		return 0, fmt.Errorf("a line is longer than the limit of %d plies", board.MaxLinePlies)
	}
	first := len(b.moves)
	if err := b.listMoves(position); err != nil || len(b.moves) == first {
		return 0, err
	}
	if met {
		b.written.Set(index, &key, root)
	} else {
		index = b.written.Add(&key, root)
	}
	for i, end := first, len(b.moves); i < end; i++ {
		if err := b.addChild(position, b.moves[i], i+1 < end); err != nil {
			return 0, err
		}
	}
	b.moves = b.moves[:first]
	b.written.Set(index, &key, record)
	return continues, nil
}

func (b *builder) listMoves(position board.Position) error {
	first := len(b.moves)
	b.moves = position.AppendMoves(b.moves)
	if position.Turn() != b.winner || len(b.moves) == first {
		slices.Sort(b.moves[first:])
		return nil
	}
	move := b.choose(position)
	legal := slices.Contains(b.moves[first:], move)
	b.moves = b.moves[:first]
	if legal {
		b.moves = append(b.moves, move)
	} else if move != board.NoMove {
		return fmt.Errorf("%s is not legal in %s", move, position.FEN())
	}
	return nil
}

func (b *builder) addChild(parent board.Position, move board.Move, hasSibling bool) error {
	record := b.records
	b.records++
	if b.records == oldUnsolved {
		return fmt.Errorf("%w: it needs more than %d records", ErrCannotHold, record)
	} else if record%checkInterval == 0 && cmp.Or(b.ctx.Err(), b.space.Err()) != nil {
		return cmp.Or(b.ctx.Err(), b.space.Err())
	}
	var content [recordBytes]byte
	index := b.laid.Append(content)
	b.line.Moves = append(b.line.Moves, move)
	l, err := b.addBelow(record, parent.After(move))
	b.line.Moves = b.line.Moves[:len(b.line.Moves)-1]
	if hasSibling && l&transposes != 0 {
		l |= continues
	} else if hasSibling {
		l |= link(b.records)
	}
	binary.LittleEndian.PutUint32(content[:], uint32(l))
	binary.LittleEndian.PutUint16(content[recordBytes-moveBytes:], uint16(encodeMove(&parent, move)))
	b.laid.Set(index, content)
	return err
}
