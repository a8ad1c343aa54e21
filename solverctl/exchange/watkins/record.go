package watkins

import (
	"encoding/binary"
	"fmt"

	"lastpiece/board"
)

// A Record is the number of a record. It stands for the position that the record's move reaches.
type Record uint32

// root is the header, which doubles as a record. As a sibling or a child it means none.
const root Record = 0

// A link is a record's first four bytes: two flags and an index.
type link uint32

const (
	// transposes makes the index that of the record whose children this one shares, and not that of a sibling.
	transposes link = 1 << 31
	// continues says that the next record is this one's first child or, if this one transposes, its sibling.
	continues link = 1 << 30
	// oldUnsolved in the place of a sibling is how early files mark a move that is not solved.
	oldUnsolved Record = 1<<30 - 1
)

func (l link) index() Record { return Record(l &^ (transposes | continues)) }

func (l link) isOldUnsolved() bool { return l&transposes == 0 && l.index() == oldUnsolved }

// A moveCode is a move as a file holds it. Below the top bit that is a board.Move.
type moveCode uint16

const (
	enPassant    moveCode = 0x8000
	unsolvedMask moveCode = 0xf000
)

func (c moveCode) isPass() bool { return c == 0xfedc || c == 0x0edc }

func (c moveCode) decode() (move board.Move, unsolved, valid bool) {
	if top := c >> 12; top == 7 || top > 8 {
		c, unsolved = c^unsolvedMask, true
	}
	move = board.Move(c &^ enPassant)
	return move, unsolved, move.Promotion() != board.Pawn
}

func encodeMove(position *board.Position, move board.Move) moveCode {
	if move.To() == position.EnPassant() && position.RoleAt(move.From()) == board.Pawn {
		return moveCode(move) | enPassant
	}
	return moveCode(move)
}

// A child is a move with the record that holds what follows it.
type child struct {
	// own is the record of the move. It differs from record in a transposition.
	own, record Record
	move        board.Move
	unsolved    bool
}

// maxChildren is above the number of moves in any position, and maxHops above any real chain of transpositions.
const (
	maxChildren = len(board.MoveBuffer{})
	maxHops     = 256
)

func (f *File) linkOf(record Record) link {
	if record == root {
		return link(binary.LittleEndian.Uint32(f.data)) & continues
	}
	return link(binary.LittleEndian.Uint32(f.data[f.offset(record):]))
}

func (f *File) codeOf(record Record) moveCode {
	return moveCode(binary.LittleEndian.Uint16(f.data[f.offset(record)+4:]))
}

// appendChildren appends the children of a record that is no transposition. A pass is not a move, and is left out.
// The caller defers survive.
func (f *File) appendChildren(children []child, parent Record) ([]child, error) {
	if l := f.linkOf(parent); l&continues == 0 || l.isOldUnsolved() {
		return children, nil
	}
	if parent+1 >= f.records {
		return children, f.damaged(parent, "it has children, but is the last record")
	}
	for own, count := parent+1, 0; own != root; count++ {
		if count == maxChildren {
			return children, f.damaged(parent, "it has more than %d children", maxChildren)
		}
		l, code := f.linkOf(own), f.codeOf(own)
		if !code.isPass() {
			move, unsolved, valid := code.decode()
			if !valid {
				return children, f.damaged(own, "%#04x is not a move", uint16(code))
			}
			record, err := f.resolve(own, l)
			if err != nil {
				return children, err
			}
			children = append(children, child{own, record, move, unsolved || l.isOldUnsolved()})
		}
		var err error
		if own, err = f.sibling(own, l); err != nil {
			return children, err
		}
	}
	return children, nil
}

func (f *File) sibling(record Record, l link) (Record, error) {
	next := l.index()
	if l&transposes != 0 || l.isOldUnsolved() {
		next = root
		if l&continues != 0 {
			next = record + 1
		}
	}
	switch {
	case next >= f.records:
		return root, f.damaged(record, "its sibling is record %d, but the last is %d", next, f.records-1)
	case next != root && next <= record:
		return root, f.damaged(record, "its sibling, record %d, does not come after it, which makes a cycle", next)
	}
	return next, nil
}

// resolve follows transpositions to the record that holds the children.
func (f *File) resolve(own Record, l link) (Record, error) {
	record := own
	for hops := 0; l&transposes != 0; hops++ {
		switch target := l.index(); {
		case target == root:
			return root, f.damaged(record, "it transposes to the root, which makes a cycle")
		case target >= f.records:
			return root, f.damaged(record, "it transposes to record %d, but the last is %d", target, f.records-1)
		case hops == maxHops:
			return root, f.damaged(own, "its transpositions make a cycle, or a chain of over %d", maxHops)
		case f.built != nil:
			// Build makes no chains, and looking would bring a far page into memory.
			return target, nil
		default:
			record, l = target, f.linkOf(target)
		}
	}
	return record, nil
}

func (f *File) damaged(record Record, format string, args ...any) error {
	offset := f.offset(record)
	if record == root {
		offset = 0
	}
	return fmt.Errorf("%w: record %d at byte %d: %s", ErrDamaged, record, offset, fmt.Sprintf(format, args...))
}

func (f *File) illegal(child child, position *board.Position) error {
	return f.damaged(child.own, "%s is not legal in %s", child.move, position.FEN())
}
