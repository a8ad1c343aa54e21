package watkins

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/internal/spill"
)

// ErrNotInProof is returned for a line that a file does not reach.
var ErrNotInProof = errors.New("the proof does not reach this position")

// endingPieces is the most pieces at which the format lets a line end on a table's word.
const endingPieces = 4

// A Survey is the length of every record below a position, from a walk that played each move once. It takes 6 bytes a
// record, and is for one goroutine. It uses the fast move generator, so it guides a check and does not replace one.
type Survey struct {
	file *File
	// line leads to the position that top stands for.
	line board.Line
	top  Record

	// endgames may be nil.
	endgames    enginepool.Endgames
	tablePieces int
	progress    func(walked Size)

	space *spill.Space
	// marks end at the last record reached. A walk mostly goes in the file's order, so those at hand are in memory.
	marks *spill.Array[mark]
	// walked counts the records that were reached, and unchecked the endings that no table at hand covers.
	walked, unchecked Size

	// children is a stack of the lists along the line at hand.
	children []child
	legal    board.MoveBuffer
	// asked is lent to the tables, which keeps the walk's own positions off the heap.
	asked board.Position
}

// A mark is what a survey knows of a record. It holds at any clock.
type mark struct {
	// digest tells a transposition to the wrong position, 65,535 times in 65,536.
	digest uint16
	plies  board.Plies
	// dtz stops at unsafeDTZ.
	dtz   uint8
	flags flags
}

const unsafeDTZ = uint8(board.ClockLimit + 1)

type flags uint8

const (
	reached flags = 1 << iota
	onLine
	// suspect and unchecked pass from a record to those that rest on it. A suspect one has a flaw below it, or an ending
	// so long that only its table can say whether the clock allows it.
	suspect
	unchecked
)

// before is a mark's lengths and faults as seen one move earlier.
func (m mark) before(zeroing bool) mark {
	earlier := mark{plies: m.plies + 1, dtz: min(m.dtz+1, unsafeDTZ), flags: m.flags & (suspect | unchecked)}
	if zeroing {
		earlier.dtz = 1
	}
	if earlier.dtz == unsafeDTZ {
		earlier.flags |= suspect
	}
	return earlier
}

// Survey walks all that lies below the end of a line, or the whole file if the line ends in the prolog. It refuses an
// illegal move, a cycle, and a transposition to another position. endgames, space and progress may be nil.
func (f *File) Survey(ctx context.Context, line board.Line, endgames enginepool.Endgames, space *spill.Space, progress func(walked Size)) (_ *Survey, err error) {
	defer survive(catchFaults(), &err)
	at, found, err := f.find(line)
	if err != nil || !found {
		return nil, cmp.Or(err, ErrNotInProof)
	}
	if f.built == nil {
		if err := f.checkIndexes(ctx); err != nil {
			return nil, err
		}
	}
	s := &Survey{file: f, line: line.Then(at.ahead...), top: at.record, endgames: endgames, progress: progress, space: space, marks: spill.NewArray[mark](space)}
	if endgames != nil && f.built == nil {
		s.tablePieces = endgames.MaxPieces()
	}
	if _, err := s.measure(ctx, child{own: s.top, record: s.top}, s.line.End(), 0); err != nil || space.Err() != nil {
		return nil, cmp.Or(space.Err(), err)
	}
	return s, nil
}

func (s *Survey) markOf(record Record) mark {
	if int(record) >= s.marks.Len() {
		return mark{}
	}
	return s.marks.Get(int(record))
}

// checkIndexes reads the file from front to back, which finds most damage in a small part of a walk's time.
func (f *File) checkIndexes(ctx context.Context) error {
	for record := Record(1); record < f.records; record++ {
		if record%checkInterval == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		l := f.linkOf(record)
		if _, err := f.sibling(record, l); err != nil {
			return err
		}
		if _, err := f.resolve(record, l); err != nil {
			return err
		}
	}
	return f.readSizeTable(func(Record, Subtree) {})
}

func (s *Survey) measure(ctx context.Context, c child, position board.Position, depth int) (mark, error) {
	m, digest := s.markOf(c.record), uint16(position.Hash()>>32)
	switch {
	case m.flags&onLine != 0:
		return m, s.file.damaged(c.own, "it leads back to record %d above it, which makes a cycle", c.record)
	case m.flags&reached != 0 && m.digest != digest:
		return m, s.file.damaged(c.own, "it reaches %s, but record %d stands for another position", position.EPD(), c.record)
	case depth+int(m.plies) > board.MaxLinePlies:
		return m, s.file.damaged(c.own, "it lies on a line that is longer than the limit of %d plies", board.MaxLinePlies)
	case m.flags&reached != 0:
		return m, nil
	}
	s.walked++
	s.file.shedAfter(s.walked)
	if s.walked%checkInterval == 0 {
		if s.progress != nil {
			s.progress(s.walked)
		}
		if err := cmp.Or(ctx.Err(), s.space.Err()); err != nil {
			return m, err
		}
	}
	for s.marks.Len() <= int(c.record) {
		s.marks.Append(mark{})
	}
	s.marks.Set(int(c.record), mark{flags: onLine})
	m, err := s.measureBelow(ctx, c.record, position, depth)
	m.digest, m.flags = digest, m.flags|reached
	s.marks.Set(int(c.record), m)
	return m, err
}

func (s *Survey) measureBelow(ctx context.Context, record Record, position board.Position, depth int) (all mark, err error) {
	first := len(s.children)
	if s.children, err = s.file.appendChildren(s.children, record); err != nil {
		return all, err
	}
	end := len(s.children)
	if end == first {
		return s.measureLeaf(&position), nil
	}
	legal := position.AppendMoves(s.legal[:0])
	if err := s.file.checkMoves(s.children[first:], &position, legal); err != nil {
		return all, err
	}
	if end-first < len(legal) {
		all.flags = suspect
	}
	for i := first; i < end; i++ {
		c := s.children[i]
		below, err := s.measure(ctx, c, position.After(c.move), depth+1)
		if err != nil {
			return all, err
		}
		below = below.before(position.IsZeroing(c.move))
		all = mark{plies: max(all.plies, below.plies), dtz: max(all.dtz, below.dtz), flags: all.flags | below.flags}
	}
	if position.Turn() == s.file.winner {
		c := s.best(s.children[first:end])
		all = s.markOf(c.record).before(position.IsZeroing(c.move))
	}
	s.children = s.children[:first]
	return all, nil
}

// best is the winner's move. Only an unfinished file offers a choice.
func (s *Survey) best(children []child) child {
	return slices.MinFunc(children, func(a, b child) int {
		first, second := s.markOf(a.record), s.markOf(b.record)
		return cmp.Or(cmp.Compare(first.flags&suspect, second.flags&suspect), cmp.Compare(first.flags&unchecked, second.flags&unchecked),
			cmp.Compare(first.plies, second.plies))
	})
}

// followed are the children of a record that the proof rests on: the winner's best, or all of the defender's.
func (s *Survey) followed(record Record, position *board.Position) ([]child, error) {
	children, err := s.file.legalChildren(record, position)
	if err != nil {
		return nil, err
	} else if len(children) > 1 && position.Turn() == s.file.winner {
		return []child{s.best(children)}, nil
	}
	return children, nil
}

func (s *Survey) measureLeaf(position *board.Position) mark {
	plies, flaw := s.judgeLeaf(position.WithClock(0))
	// A table gives no DTZ, but it is at most the length.
	m := mark{plies: plies, dtz: uint8(min(plies, board.ClockLimit))}
	if flaw == noTable {
		s.unchecked++
		m.flags = unchecked
	} else if flaw != noFlaw {
		m.flags = suspect
	}
	return m
}

// judgeLeaf gives the length of a position in which the file ends, which for a win that the clock spoils is without it.
func (s *Survey) judgeLeaf(position board.Position) (board.Plies, Flaw) {
	pieces, winner := position.Occupied().Count(), s.file.winner
	switch outcome := position.Outcome(); {
	case outcome == board.WinFor(winner):
		return 0, noFlaw
	case outcome != board.Ongoing:
		return 0, NotWon
	}
	var ending enginepool.Ending
	if pieces <= s.tablePieces {
		s.asked = position
		ending = s.endgames.Probe(&s.asked)
	}
	won, spoilt := enginepool.EndingWin, enginepool.EndingCursedWin
	if position.Turn() != winner {
		won, spoilt = enginepool.EndingLoss, enginepool.EndingBlessedLoss
	}
	switch {
	case ending.Result == won:
		return ending.Plies, noFlaw
	case ending.Result == spoilt:
		return ending.Plies, DrawnEnding
	case ending.Result != enginepool.EndingUnknown:
		return 0, NotWon
	case pieces <= endingPieces && s.file.built == nil:
		return 0, noTable
	}
	return 0, Unfinished
}

// Move is the winner's move at the end of a line below the survey's, or NoMove if the file has none.
func (s *Survey) Move(line board.Line) (_ board.Move, err error) {
	defer survive(catchFaults(), &err)
	at, children, err := s.file.childrenAt(line)
	switch {
	case len(at.ahead) > 0:
		return at.ahead[0], nil
	case len(children) > 0:
		return s.best(children).move, nil
	}
	return board.NoMove, err
}

// Unchecked counts the endings that no table at hand covers.
func (s *Survey) Unchecked() Size { return s.unchecked }
