package importer

import (
	"fmt"
	"iter"
	"slices"

	"lastpiece/board"
)

// maxStaged is some 10 GB of memory.
const maxStaged = 100_000_000

var errTooManyPositions = fmt.Errorf("more than the limit of %d million positions", maxStaged/1_000_000)

// A staged is the moves of a file, none of them believed yet. It holds no pointer a position, for the collector's sake.
type staged struct {
	// source names whose word the assumed lengths are, except those in sources.
	source  string
	sources map[entryIndex]string
	// entries[0] is unused. latest leads to the last entry with a hash, and from there entry.earlier to the others.
	entries []entry
	latest  map[board.Hash]entryIndex
	// order puts each entry after those below it.
	order []entryIndex
	// provenOnly drops a move that is not proven, which otherwise waits in the store for the positions below it.
	provenOnly bool
	// roots are the entries at which a walk began.
	roots map[entryIndex]stagedRoot
}

// An entryIndex of zero is no entry.
type entryIndex int32

// An entry is a position with the winner's move. Another database may give a position several.
type entry struct {
	key     board.Key
	earlier entryIndex
	// parent and defence are the way by which a walk first came here.
	parent  entryIndex
	defence board.Move
	// move is NoMove for a skipped branch.
	move board.Move
	// assumed, unless it is zero, is the length to take on the file's word. It is cleared if that proves no news.
	assumed board.Plies
	// plies and dtz are set once the checker has accepted the move, at clock.
	plies      board.Plies
	dtz, clock uint8
	// tentative says that the file does not call the position won, so that its failing is no flaw.
	tentative bool
	state     entryState
	// covered is how well the entry answers a defence that leads to it.
	covered coverage
}

type entryState uint8

const (
	entryWaiting entryState = iota
	// entryOnLine lies between the root of a walk and the position at hand.
	entryOnLine
	entryProven
	// entryUnfinished may yet be proven, when the positions below it are.
	entryUnfinished
	// entryDropped is wrong, or needs no fact.
	entryDropped
)

type stagedRoot struct {
	line board.Line
	dest *destination
}

func (im *run) newStaged(source string) *staged {
	im.staged = append(im.staged, &staged{
		source: source, sources: map[entryIndex]string{},
		entries: make([]entry, 1), latest: map[board.Hash]entryIndex{}, roots: map[entryIndex]stagedRoot{},
	})
	return im.staged[len(im.staged)-1]
}

func (o *staged) add(position *board.Position, e entry) (entryIndex, error) {
	if len(o.entries) > maxStaged {
		return 0, errTooManyPositions
	}
	index, hash := entryIndex(len(o.entries)), position.Hash()
	e.key, e.earlier = position.Key(), o.latest[hash]
	o.entries, o.latest[hash] = append(o.entries, e), index
	return index, nil
}

// at yields the entries of a position.
func (o *staged) at(position *board.Position) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		key := position.Key()
		for i := o.latest[position.Hash()]; i != 0; i = o.entries[i].earlier {
			if o.entries[i].key == key && !yield(&o.entries[i]) {
				return
			}
		}
	}
}

// find gives an entry of a position, or nil. It is valid until the next add.
func (o *staged) find(position *board.Position) *entry {
	for e := range o.at(position) {
		return e
	}
	return nil
}

// wayTo gives the line by which a walk came to an entry, and its root's destination. Without a walk there is only the position.
func (o *staged) wayTo(i entryIndex) (board.Line, *destination) {
	var moves []board.Move
	for ; o.entries[i].parent != 0; i = o.entries[i].parent {
		moves = append(moves, o.entries[i].defence, o.entries[o.entries[i].parent].move)
	}
	root, walked := o.roots[i]
	if !walked {
		root.line.Start = o.position(i)
	}
	slices.Reverse(moves)
	return root.line.Then(moves...), root.dest
}

func (o *staged) position(i entryIndex) board.Position {
	fresh := o.entries[i].key.Position()
	return fresh.WithClock(board.Plies(o.entries[i].clock))
}
