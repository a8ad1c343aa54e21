package exchange

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/spill"
)

// An Outline is a solution's positions with the ways between them, and how many lie below each. It lasts as long as its space.
type Outline struct {
	space *spill.Space
	// nodes has each position after those below it.
	nodes *spill.Map[board.Key, proof.Win]
	// below holds the children of one node after another, those of node i from starts[i] on.
	below  *spill.Array[outlineIndex]
	starts *spill.Array[int]
	// sizes count the distinct positions from each node down.
	sizes *spill.Array[uint32]
	// tops are the root, or the positions after each defence there.
	tops []outlineIndex
}

type outlineIndex uint32

// NewOutline returns ErrIncomplete unless the solution is complete. The space may be nil.
func NewOutline(ctx context.Context, solution Solution, space *spill.Space) (o *Outline, err error) {
	if !solution.Complete() {
		return nil, ErrIncomplete
	}
	o = &Outline{
		space: space, nodes: spill.NewMap[board.Key, proof.Win](space),
		below: spill.NewArray[outlineIndex](space), starts: spill.NewArray[int](space), sizes: spill.NewArray[uint32](space),
	}
	o.starts.Append(0)
	root := solution.Root()
	if win, found := solution.Win(&root); found {
		var top outlineIndex
		top, err = o.add(ctx, solution, root.Key(), win)
		o.tops = []outlineIndex{top}
	} else {
		o.tops, err = o.addChildren(ctx, solution, &root, proof.Win{Plies: board.MaxLinePlies})
	}
	if err == nil {
		err = o.count(ctx)
	}
	return o, cmp.Or(space.Err(), err)
}

func (o *Outline) add(ctx context.Context, solution Solution, key board.Key, win proof.Win) (outlineIndex, error) {
	children, err := o.addChildren(ctx, solution, new(key.Position()), win)
	for _, child := range children {
		o.below.Append(child)
	}
	o.starts.Append(o.below.Len())
	return outlineIndex(o.nodes.Add(&key, win)), cmp.Or(err, o.space.Err(), ctx.Err())
}

func (o *Outline) addChildren(ctx context.Context, solution Solution, position *board.Position, win proof.Win) (children []outlineIndex, err error) {
	for _, next := range proof.Children(position, win.Move) {
		key := next.Key()
		i, _, found := o.nodes.Find(&key)
		child := outlineIndex(i)
		if !found {
			if next.Outcome() != board.Ongoing {
				continue
			}
			below, found := solution.Win(next)
			if !found || below.Plies >= win.Plies {
				return nil, fmt.Errorf("%w: it has no move for %s", ErrIncomplete, next.EPD())
			}
			if child, err = o.add(ctx, solution, key, below); err != nil {
				return nil, err
			}
		}
		children = append(children, child)
	}
	return children, nil
}

func (o *Outline) appendChildren(children []outlineIndex, i outlineIndex) []outlineIndex {
	for at, end := o.starts.Get(int(i)), o.starts.Get(int(i)+1); at < end; at++ {
		children = append(children, o.below.Get(at))
	}
	return children
}

// Sizes do not add across transpositions, so each takes a walk, and all of them together could take the square of the
// solution's size. The walks may take freeSteps, and stepsPerPosition more for each position.
const (
	freeSteps        = 1 << 28
	stepsPerPosition = 1 << 10
	// ExactSize is the size up to which a position is counted even when the steps are used up.
	ExactSize = 256
)

// count gives every node its size. While the steps are used up, large ones other than the tops get a lower bound.
func (o *Outline) count(ctx context.Context) error {
	counter := outlineCounter{Outline: o, steps: freeSteps + stepsPerPosition*o.nodes.Len(), visitedFor: spill.NewArray[outlineIndex](o.space)}
	defer counter.visitedFor.Free()
	var children []outlineIndex
	for i := range outlineIndex(o.nodes.Len()) {
		if err := cmp.Or(o.space.Err(), ctx.Err()); err != nil {
			return err
		}
		counter.visitedFor.Append(0)
		var least, size uint32
		children = o.appendChildren(children[:0], i)
		for _, child := range children {
			least = max(least, o.sizes.Get(int(child)))
		}
		if counter.steps >= 0 && len(children) > 1 || slices.Contains(o.tops, i) {
			size = counter.below(i, math.MaxUint32)
		} else if len(children) > 1 && least < ExactSize {
			size = counter.below(i, ExactSize+1)
		}
		o.sizes.Append(max(size, least+1))
	}
	return nil
}

// An outlineCounter walks below one node after another.
type outlineCounter struct {
	*Outline
	// steps is what is left for whole counts.
	steps int
	// visitedFor marks a node with the last one from which it was reached. Node 0 has no children, so a mark of 0 is none.
	visitedFor        *spill.Array[outlineIndex]
	children, pending []outlineIndex
}

// below counts the nodes from one down, and stops at the most that are wanted.
func (c *outlineCounter) below(top outlineIndex, most uint32) (size uint32) {
	for c.pending = append(c.pending[:0], top); len(c.pending) > 0 && size < most; size++ {
		last := len(c.pending) - 1
		c.children = c.appendChildren(c.children[:0], c.pending[last])
		c.pending, c.steps = c.pending[:last], c.steps-len(c.children)
		for _, child := range c.children {
			if c.visitedFor.Get(int(child)) != top {
				c.visitedFor.Set(int(child), top)
				c.pending = append(c.pending, child)
			}
		}
	}
	return size
}

// Size counts the positions from one of the solution's down, or is 0 for any other.
func (o *Outline) Size(position *board.Position) board.Positions {
	if i, _, found := o.nodes.Find(new(position.Key())); found {
		return board.Positions(o.sizes.Get(i))
	}
	return 0
}
