// Package repertoire holds a solution in memory, one move a position, and swaps moves to make it smaller.
//
// Sizes do not add across transpositions, so each position counts the defences that lead to it. What a swap saves is
// then exact, and costs a walk of only the positions that it frees or adds. A swap never makes a line repeat, break
// the 50-move rule or exceed the length limit. Still, nothing here is trusted: the result goes through the checker.
package repertoire

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// A Source gives a winning move for a position, or NoMove.
type Source func(*board.Position) board.Move

// A Repertoire is a whole solution, endings played out. It may be read by many goroutines while none swaps.
type Repertoire struct {
	winner board.Color
	// top stands above the root, or is the root if the defender is to move there.
	top   *node
	nodes map[board.Key]*node
	// mostPlies and mostDTZ limit top.
	mostPlies, mostDTZ board.Plies
}

// A node is a position with the winner to move.
type node struct {
	key board.Key
	branch
	span
	// uses counts the links to the node. It is zero once the node has left the repertoire.
	uses int
	// parents holds every node that links to this one, and some that no longer do.
	parents []*node
}

// A span is the length of a win and its DTZ.
type span struct{ plies, dtz board.Plies }

// A branch is a move with the positions after each defence that does not end the game.
type branch struct {
	move  board.Move
	links []link
	// step is the span up to those positions.
	step span
}

type link struct {
	*node
	// reversible says that the clock runs on.
	reversible bool
}

// ErrNoWin is returned by New if the source's moves do not win against every defence.
var ErrNoWin = errors.New("the moves are not a whole solution")

// New takes the moves of a solution from a source. No swap will make it longer than mostPlies, unless that is zero.
func New(root board.Position, winner board.Color, source Source, mostPlies board.Plies) (*Repertoire, error) {
	r := &Repertoire{
		winner: winner, top: &node{uses: 1}, nodes: map[board.Key]*node{},
		mostPlies: cmp.Or(mostPlies, math.MaxInt16), mostDTZ: board.ClockLimit - root.Clock(),
	}
	d, ok := r.newDraft(source, math.MaxInt), false
	root = root.WithClock(0)
	if root.Turn() == winner {
		ok = d.link(&r.top.branch, &root, true)
	} else {
		r.top.branch, ok = d.attack(&root, board.NoMove)
	}
	if !ok {
		return nil, ErrNoWin
	}
	r.top.span = r.top.measure()
	r.top.hold()
	r.adopt(r.top, d)
	return r, nil
}

// Positions is the number of positions to know.
func (r *Repertoire) Positions() int { return len(r.nodes) }

// Plies is the length of the longest line.
func (r *Repertoire) Plies() board.Plies { return r.top.plies }

// Strategy is a copy of every move.
func (r *Repertoire) Strategy() proof.Strategy {
	strategy := make(proof.Strategy, len(r.nodes))
	for key, n := range r.nodes {
		strategy[key] = n.move
	}
	return strategy
}

// ProvenWin implements enginepool.Facts, so that a search can stop where it costs no new position.
func (r *Repertoire) ProvenWin(position *board.Position) (proof.Win, bool) {
	n := r.nodes[position.Key()]
	if n == nil || position.Clock()+n.dtz > board.ClockLimit {
		return proof.Win{}, false
	}
	return proof.Win{Move: n.move, Plies: n.plies, DTZ: n.dtz}, true
}

// Weight is the number of positions that are needed only because of a position's move: the most that a swap can save.
func (r *Repertoire) Weight(key board.Key) int {
	n := r.nodes[key]
	if n == nil {
		return 0
	}
	n.release()
	return n.hold()
}

// A Choice is a position in which the winner has more than one move.
type Choice struct {
	Key    board.Key
	Weight int
	// Depth is the length of the longest line to the position.
	Depth board.Plies
}

// Choices lists those in which a swap could save something, the heaviest first.
func (r *Repertoire) Choices() (choices []Choice) {
	order, depths := []*node{r.top}, map[*node]board.Plies{}
	// A node joins the order when all links to it have been met.
	met := map[*node]int{}
	for i := 0; i < len(order); i++ {
		n := order[i]
		for _, l := range n.links {
			depths[l.node] = max(depths[l.node], depths[n]+n.step.plies)
			met[l.node]++
			if met[l.node] == l.uses {
				order = append(order, l.node)
			}
		}
	}
	for _, n := range order[1:] {
		if position := n.key.Position(); position.CountMoves() > 1 {
			if weight := r.Weight(n.key); weight > 0 {
				choices = append(choices, Choice{n.key, weight, depths[n]})
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.Weight, a.Weight) })
	return choices
}

// hold counts a branch's links, and returns how many nodes that brings into use.
func (b *branch) hold() (added int) {
	for _, l := range b.links {
		l.uses++
		if l.uses == 1 {
			added += 1 + l.hold()
		}
	}
	return added
}

// release undoes hold, and returns how many nodes that leaves unused.
func (b *branch) release() (freed int) {
	for _, l := range b.links {
		l.uses--
		if l.uses == 0 {
			freed += 1 + l.release()
		}
	}
	return freed
}

func (b *branch) measure() span {
	whole := b.step
	for _, l := range b.links {
		whole.plies = max(whole.plies, b.step.plies+l.plies)
		if l.reversible {
			whole.dtz = max(whole.dtz, b.step.plies+l.dtz)
		}
	}
	return whole
}
