package watkins

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
)

// A Branch is a legal move that a proof holds, with what lies below it.
type Branch struct {
	Move board.Move
	Subtree
}

// A place is where a line ends in a file.
type place struct {
	// ahead is the moves of the prolog that are still to come. If there are none, record stands for the position.
	ahead  []board.Move
	record Record
}

// find follows a line from where it reaches the root, so the opening may come in any order or as a FEN. Below the root
// a file knows only the move orders that it holds.
func (f *File) find(line board.Line) (_ place, found bool, err error) {
	prolog := f.prolog.Moves
	if line.Start == f.prolog.Start && len(line.Moves) >= len(prolog) && slices.Equal(line.Moves[:len(prolog)], prolog) {
		if at, found, err := f.descend(line.Moves[len(prolog):]); found || err != nil {
			return at, found, err
		}
	}
	for i, position := 0, line.Start; ; i++ {
		played, onProlog := f.onProlog[position.Key()]
		if onProlog && played == len(prolog) {
			if at, found, err := f.descend(line.Moves[i:]); found || err != nil {
				return at, found, err
			}
		}
		if i == len(line.Moves) {
			return place{ahead: prolog[played:]}, onProlog, nil
		}
		position.Play(line.Moves[i])
	}
}

func (f *File) descend(moves []board.Move) (at place, found bool, _ error) {
	position := f.rootPosition
	for _, move := range moves {
		children, err := f.legalChildren(at.record, &position)
		i := slices.IndexFunc(children, func(c child) bool { return c.move == move })
		if err != nil || i < 0 {
			return place{}, false, err
		}
		at.record = children[i].record
		position.Play(move)
	}
	return at, true, nil
}

func (f *File) legalChildren(record Record, position *board.Position) ([]child, error) {
	children, err := f.appendChildren(nil, record)
	if err != nil {
		return nil, err
	}
	return children, f.checkMoves(children, position, position.Moves())
}

// checkMoves holds children to the legal moves, each of which may occur once. It reorders legal so that those which
// no child has come last.
func (f *File) checkMoves(children []child, position *board.Position, legal []board.Move) error {
	for i, c := range children {
		at := slices.Index(legal, c.move)
		if at < 0 {
			return f.illegal(c, position)
		} else if at < i {
			return f.damaged(c.own, "%s is given twice in %s", c.move, position.FEN())
		}
		legal[i], legal[at] = legal[at], legal[i]
	}
	return nil
}

// Moves lists the moves that the file holds at the end of a line, in microseconds: one of the winner's, or all of the
// defender's. In the prolog it is the next move. There are none at a leaf, or where the line leaves the file.
func (f *File) Moves(line board.Line) (moves []board.Move, err error) {
	defer survive(catchFaults(), &err)
	at, children, err := f.childrenAt(line)
	if len(at.ahead) > 0 {
		return []board.Move{at.ahead[0]}, nil
	}
	for _, c := range children {
		moves = append(moves, c.move)
	}
	return moves, err
}

// Branches is Moves with sizes, the largest first. A size that the file's table lacks is counted, which takes time in
// proportion to it; large ones are remembered.
func (f *File) Branches(ctx context.Context, line board.Line) (branches []Branch, err error) {
	defer survive(catchFaults(), &err)
	at, children, err := f.childrenAt(line)
	if err != nil {
		return nil, err
	}
	if len(at.ahead) > 0 {
		// This counts transpositions too, as the other readers do, and so needs no walk.
		return []Branch{{at.ahead[0], Subtree{Size: f.Records() + Size(len(at.ahead))}}}, nil
	}
	for _, c := range children {
		below, err := f.subtreeOf(ctx, c, at.record, len(children))
		if err != nil {
			return nil, err
		}
		branches = append(branches, Branch{c.move, below})
	}
	slices.SortFunc(branches, func(a, b Branch) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Move, b.Move)) })
	return branches, nil
}

func (f *File) childrenAt(line board.Line) (place, []child, error) {
	at, found, err := f.find(line)
	if !found {
		return place{}, nil, err
	} else if len(at.ahead) > 0 {
		return at, nil, nil
	}
	position := line.End()
	children, err := f.legalChildren(at.record, &position)
	if err != nil {
		return place{}, nil, err
	}
	return at, children, nil
}
