package exchange

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// An Outline is a solution's positions with the ways between them, and how many lie below each.
type Outline struct {
	index map[board.Key]outlineIndex
	// nodes are the shortest wins first, which puts each after those below it.
	nodes []outlineNode
	// below holds the children of one node after another. tops are the root, or the positions after each defence there.
	below, tops []outlineIndex
}

type outlineIndex int32

type outlineNode struct {
	key board.Key
	proof.Win
	// size counts the distinct positions from this one down.
	size     uint32
	children struct{ from, to int }
}

// NewOutline returns ErrIncomplete unless the solution is complete.
func NewOutline(ctx context.Context, solution Solution) (*Outline, error) {
	if !solution.Complete() {
		return nil, ErrIncomplete
	}
	o := &Outline{index: map[board.Key]outlineIndex{}}
	for key, win := range solution.Wins() {
		o.nodes = append(o.nodes, outlineNode{key: key, Win: win})
	}
	slices.SortStableFunc(o.nodes, func(a, b outlineNode) int { return cmp.Compare(a.Plies, b.Plies) })
	for i := range o.nodes {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		n, from := &o.nodes[i], len(o.below)
		var err error
		if o.below, err = o.appendChildren(o.below, new(n.key.Position()), n.Move); err != nil {
			return nil, err
		}
		o.index[n.key], n.children.from, n.children.to = outlineIndex(i), from, len(o.below)
	}
	root := solution.Root()
	if top, found := o.index[root.Key()]; found {
		o.tops = []outlineIndex{top}
		return o, o.count(ctx)
	}
	tops, err := o.appendChildren(nil, &root, board.NoMove)
	if err != nil {
		return nil, err
	}
	o.tops = tops
	return o, o.count(ctx)
}

func (o *Outline) appendChildren(children []outlineIndex, position *board.Position, move board.Move) ([]outlineIndex, error) {
	for _, next := range proof.Children(position, move) {
		if child, found := o.index[next.Key()]; found {
			children = append(children, child)
		} else if next.Outcome() == board.Ongoing {
			return nil, fmt.Errorf("%w: it has no move for %s", ErrIncomplete, next.EPD())
		}
	}
	return children, nil
}

func (o *Outline) childrenOf(i outlineIndex) []outlineIndex {
	return o.below[o.nodes[i].children.from:o.nodes[i].children.to]
}

// Sizes do not add across transpositions, so each takes a walk, and all of them together could take the square of the
// solution's size. The walks may take this many steps, and this many more a position.
const (
	freeSteps        = 1 << 28
	stepsPerPosition = 1 << 10
)

// count gives every node its size. Once the steps are used up, all but the tops get a lower bound.
func (o *Outline) count(ctx context.Context) error {
	steps, visitedFor := freeSteps+stepsPerPosition*len(o.nodes), make([]outlineIndex, len(o.nodes))
	var pending []outlineIndex
	for i := range outlineIndex(len(o.nodes)) {
		n, children := &o.nodes[i], o.childrenOf(i)
		if (len(children) < 2 || steps < 0) && !slices.Contains(o.tops, i) {
			for _, child := range children {
				n.size = max(n.size, o.nodes[child].size)
			}
			n.size++
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		// Node 0 has no children, so a mark of 0 is none.
		for pending = append(pending, i); len(pending) > 0; n.size++ {
			children := o.childrenOf(pending[len(pending)-1])
			pending, steps = pending[:len(pending)-1], steps-len(children)
			for _, child := range children {
				if visitedFor[child] != i {
					visitedFor[child], pending = i, append(pending, child)
				}
			}
		}
	}
	return nil
}

// Size counts the positions from one of the solution's down, or is 0 for any other.
func (o *Outline) Size(position *board.Position) int64 {
	if i, found := o.index[position.Key()]; found {
		return int64(o.nodes[i].size)
	}
	return 0
}
