package board

// A Position is everything that decides the legal moves and the outcome, with the move number.
type Position struct {
	// byRole[NoRole] is every occupied square.
	byRole  [7]Bitboard
	byColor [2]Bitboard

	variant Variant
	turn    Color
	// enPassant is NoSquare unless the capture is legal, so that equal positions compare equal.
	enPassant Square
	castling  Castling
	clock     Plies
	number    MoveNumber
}

// Start is the variant's initial position.
func Start(variant Variant) Position {
	p := Position{variant: variant, enPassant: NoSquare, number: 1}
	for file, role := range [8]Role{Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook} {
		p.put(Piece{role, White}, SquareAt(File(file), 0))
		p.put(Piece{Pawn, White}, SquareAt(File(file), 1))
		p.put(Piece{Pawn, Black}, SquareAt(File(file), 6))
		p.put(Piece{role, Black}, SquareAt(File(file), 7))
	}
	if variant == Atomic {
		p.castling = allCastling
	}
	return p
}

// Variant is the set of rules in force.
func (p *Position) Variant() Variant { return p.variant }

// Turn is the side to move.
func (p *Position) Turn() Color { return p.turn }

// EnPassant is the square on which an en passant capture is legal, or NoSquare.
func (p *Position) EnPassant() Square { return p.enPassant }

// Castling is the rights that are left. Antichess has none.
func (p *Position) Castling() Castling { return p.castling }

// Clock is the plies since the last capture or pawn move.
func (p *Position) Clock() Plies { return p.clock }

// MoveNumber is the number of the move about to be played.
func (p *Position) MoveNumber() MoveNumber { return p.number }

// WithClock is the same position at another clock.
func (p *Position) WithClock(clock Plies) Position {
	changed := *p
	changed.clock = clock
	return changed
}

// Occupied is every square with a piece.
func (p *Position) Occupied() Bitboard { return p.byRole[NoRole] }

// Side is the squares of one side's pieces.
func (p *Position) Side(side Color) Bitboard { return p.byColor[side&1] }

// Role is the squares of both sides' pieces of one role.
func (p *Position) Role(role Role) Bitboard { return p.byRole[role] }

// Pieces is the squares of one side's pieces of one role.
func (p *Position) Pieces(side Color, role Role) Bitboard { return p.byRole[role] & p.byColor[side&1] }

// RoleAt is the role of the piece on a square, or NoRole.
func (p *Position) RoleAt(s Square) Role {
	r := &p.byRole
	s &= 63
	// Each term is one bit of the role's number, which spares a chain of unpredictable branches.
	return Role((r[Pawn]|r[Bishop]|r[Queen])>>s&1 | (r[Knight]|r[Bishop]|r[King])>>s&1<<1 | (r[Rook]|r[Queen]|r[King])>>s&1<<2)
}

// PieceAt is the piece on a square, or the zero Piece.
func (p *Position) PieceAt(s Square) Piece {
	return Piece{p.RoleAt(s), Color(p.byColor[Black] >> (s & 63) & 1)}
}

func (p *Position) put(piece Piece, s Square) {
	p.byRole[NoRole] |= s.Bit()
	p.byRole[piece.Role] |= s.Bit()
	p.byColor[piece.Color] |= s.Bit()
}

func (p *Position) remove(squares Bitboard) {
	for role := range p.byRole {
		p.byRole[role] &^= squares
	}
	p.byColor[White] &^= squares
	p.byColor[Black] &^= squares
}

// Setup describes the position, to be edited.
func (p *Position) Setup() Setup {
	setup := Setup{Variant: p.variant, Turn: p.turn, Castling: p.castling, EnPassant: p.enPassant, Clock: p.clock, MoveNumber: p.number}
	for s := range p.Occupied().Squares() {
		setup.Pieces[s] = p.PieceAt(s)
	}
	return setup
}
