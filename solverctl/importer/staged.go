package importer

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"lastpiece/board"
	"lastpiece/internal/spill"
)

// maxStaged is some 90 GB of temporary files.
const maxStaged = 1_000_000_000

var errTooManyPositions = fmt.Errorf("more than the limit of %d million positions", maxStaged/1_000_000)

// partPositions bounds the memory of a file that is staged a part at a time. Tests lower it.
var partPositions = 1 << 17

// A staged is the moves of a file, none of them believed yet.
type staged struct {
	// source names whose word the assumed lengths are, except those in sources.
	source  string
	sources map[entryIndex]string
	// The first of the entries is unused.
	entries *spill.Map[board.Key, entry]
	// order puts each entry after those below it.
	order *spill.Array[entryIndex]
	// provenOnly drops a move that is not proven, which otherwise waits in the store for the positions below it.
	provenOnly bool
	// roots are the entries at which a walk began.
	roots map[entryIndex]stagedRoot
	// failedEarlier, which may be nil, has the positions of the file's earlier parts whose move is not proven.
	failedEarlier *spill.Map[board.Key, struct{}]
}

// An entryIndex of zero is no entry.
type entryIndex int32

// An entry is a position with the winner's move. Another database may give a position several.
type entry struct {
	// other leads from a position's first entry through the rest, which are repeated.
	other    entryIndex
	repeated bool
	// parent and defence are the way by which a walk first came here.
	parent  entryIndex
	defence board.Move
	// move is NoMove for a skipped branch.
	move board.Move
	// assumed, unless it is zero, is the length to take on the file's word. It is cleared if that proves no news.
	assumed board.Plies
	// plies and dtz are set once the checker has accepted the move, at clock. Until then plies may be the file's word.
	plies      board.Plies
	dtz, clock uint8
	// tentative says that the file does not call the position won, so that its failing is no flaw.
	tentative bool
	state     entryState
	// covered is how well the entry answers a defence that leads to it.
	covered coverage
}

// A stagedEntry is a copy of an entry, with its place. A change to it counts once it has been put.
type stagedEntry struct {
	entry
	key   board.Key
	index entryIndex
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

func emptyStaged(source string, space *spill.Space) *staged {
	o := &staged{
		source: source, sources: map[entryIndex]string{}, roots: map[entryIndex]stagedRoot{},
		entries: spill.NewMap[board.Key, entry](space), order: spill.NewArray[entryIndex](space),
	}
	o.entries.Add(new(board.Key), entry{})
	return o
}

func (im *run) newStaged(source string) *staged {
	im.staged = append(im.staged, emptyStaged(source, im.space))
	return im.staged[len(im.staged)-1]
}

func (o *staged) add(key board.Key, e entry) (stagedEntry, error) {
	if o.entries.Len() > maxStaged {
		return stagedEntry{}, errTooManyPositions
	}
	at, first, repeated := o.entries.Find(&key)
	if !repeated {
		return stagedEntry{e, key, entryIndex(o.entries.Add(&key, e))}, nil
	}
	e.other, e.repeated = first.other, true
	first.other = entryIndex(o.entries.AddAgain(&key, e))
	o.entries.Set(at, &key, first)
	return stagedEntry{e, key, first.other}, nil
}

func (o *staged) get(i entryIndex) stagedEntry {
	held := o.entries.Get(int(i))
	return stagedEntry{held.Value, held.Key, i}
}

func (o *staged) put(e *stagedEntry) { o.entries.Set(int(e.index), &e.key, e.entry) }

// all yields the entries in the order in which they were added, the unused one too. It ends early with ctx.
func (o *staged) all(ctx context.Context) iter.Seq[stagedEntry] {
	return func(yield func(stagedEntry) bool) {
		for i, held := range o.entries.All() {
			if i%reportInterval == 0 && ctx.Err() != nil || !yield(stagedEntry{held.Value, held.Key, entryIndex(i)}) {
				return
			}
		}
	}
}

// find gives the first entry of a position.
func (o *staged) find(position *board.Position) (first entry, found bool) {
	key := position.Key()
	_, first, found = o.entries.Find(&key)
	return first, found
}

// answers reports whether the file has a move for a position. Of earlier parts it knows only the moves that failed.
func (o *staged) answers(position *board.Position) bool {
	_, found := o.find(position)
	if !found && o.failedEarlier != nil {
		_, _, found = o.failedEarlier.Find(new(position.Key()))
	}
	return found
}

// at yields the entries of a position.
func (o *staged) at(position *board.Position) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		e, found := o.find(position)
		for found && yield(e) && e.other != 0 {
			e = o.get(e.other).entry
		}
	}
}

// wayTo gives the line by which a walk came to an entry, and its root's destination. Without a walk there is only the position.
func (o *staged) wayTo(e stagedEntry) (board.Line, *destination) {
	var moves []board.Move
	for e.parent != 0 {
		parent := o.get(e.parent)
		moves, e = append(moves, e.defence, parent.move), parent
	}
	root, walked := o.roots[e.index]
	if !walked {
		root.line.Start = e.position()
	}
	slices.Reverse(moves)
	return root.line.Then(moves...), root.dest
}

func (e *stagedEntry) position() board.Position {
	fresh := e.key.Position()
	return fresh.WithClock(board.Plies(e.clock))
}
