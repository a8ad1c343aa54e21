package board

// A Move is an origin, a destination and a promotion. Castling is the king's move of two squares.
// Its value is stored in users' files: destination in bits 0-5, origin in bits 6-11, promotion Role in bits 12-14.
type Move uint16

// NoMove is the absence of a move.
const NoMove Move = 0

// NewMove makes a move. The promotion is NoRole for most.
func NewMove(from, to Square, promotion Role) Move {
	return Move(to) | Move(from)<<6 | Move(promotion)<<12
}

// From is the square that the piece leaves.
func (m Move) From() Square { return Square(m >> 6 & 63) }

// To is the square that the piece reaches.
func (m Move) To() Square { return Square(m & 63) }

// Promotion is what the pawn becomes, or NoRole.
func (m Move) Promotion() Role { return Role(m >> 12 & 7) }

// String is the move in UCI notation, such as e2e3 or e7e8k.
func (m Move) String() string {
	text := m.From().String() + m.To().String()
	if m.Promotion() != NoRole {
		text += string("-pnbrqk?"[m.Promotion()])
	}
	return text
}

// ParseUCI reads a move in UCI notation in either letter case. It does not know whether the move is legal.
func ParseUCI(text string) (Move, bool) {
	if len(text) != 4 && len(text) != 5 {
		return NoMove, false
	}
	from, fromOK := ParseSquare(text[:2])
	to, toOK := ParseSquare(text[2:4])
	promotion := NoRole
	if len(text) == 5 {
		if promotion = RoleOf(text[4]); promotion <= Pawn {
			return NoMove, false
		}
	}
	if !fromOK || !toOK || from == to {
		return NoMove, false
	}
	return NewMove(from, to, promotion), true
}

// A MoveBuffer is room for the moves of a position, so that listing them allocates nothing.
type MoveBuffer [256]Move
