package reference

import "lastpiece/board"

// A piece is a role, plus 8 for Black. Zero is an empty square.
type piece uint8

func pieceOf(side board.Color, role board.Role) piece { return piece(side)<<3 | piece(role) }

func (p piece) role() board.Role { return board.Role(p & 7) }

func (p piece) side() board.Color { return board.Color(p>>3) & 1 }

func opponent(side board.Color) board.Color { return (side ^ 1) & 1 }

// A Key is a position exactly, without its clock. It is comparable.
type Key struct {
	// ranks holds half a byte for each square.
	ranks   [8]uint32
	variant board.Variant
	turn    board.Color
	// enPassant is set only while the capture is legal.
	enPassant board.Square
	castling  board.Castling
}

func (k *Key) at(s board.Square) piece { return piece(k.ranks[s>>3&7]>>(s&7*4)) & 15 }

// Setup describes the position in board's words, at clock 0 and move 1.
func (k *Key) Setup() board.Setup {
	setup := board.Setup{Variant: k.variant, Turn: k.turn, Castling: k.castling, EnPassant: k.enPassant, MoveNumber: 1}
	for s := range board.Square(64) {
		if piece := k.at(s); piece != 0 {
			setup.Pieces[s] = board.Piece{Role: piece.role(), Color: piece.side()}
		}
	}
	return setup
}

// A Position is a small value: copy it to try a move.
type Position struct {
	key   Key
	clock board.Plies
	// men is where each side's pieces stand, and kings where those of both sides do.
	men   [2]squares
	kings squares
}

// From copies a position out of package board.
func From(source *board.Position) Position {
	p := Position{
		key:   Key{variant: source.Variant(), turn: source.Turn(), castling: source.Castling()},
		clock: source.Clock(),
	}
	for rest := squares(source.Occupied()); rest != 0; rest = rest.rest() {
		piece := source.PieceAt(rest.first())
		p.put(rest.first(), pieceOf(piece.Color, piece.Role))
	}
	p.offerEnPassant(source.EnPassant())
	return p
}

// Matches reports whether a position of package board is this one, clock included.
func (p *Position) Matches(other *board.Position) bool {
	if other.Variant() != p.key.variant || other.Turn() != p.key.turn || other.Clock() != p.clock ||
		other.EnPassant() != p.key.enPassant || other.Castling() != p.key.castling ||
		squares(other.Side(board.White)) != p.men[board.White] || squares(other.Side(board.Black)) != p.men[board.Black] {
		return false
	}
	var roles [8]squares
	for rest := p.occupied(); rest != 0; rest = rest.rest() {
		roles[p.key.at(rest.first()).role()] |= rest &^ rest.rest()
	}
	for role := board.Pawn; role <= board.King; role++ {
		if roles[role] != squares(other.Role(role)) {
			return false
		}
	}
	return true
}

// Key identifies the position. It changes when a move is played.
func (p *Position) Key() *Key { return &p.key }

// Turn is the side to move.
func (p *Position) Turn() board.Color { return p.key.turn }

// Clock is the plies since the last capture or pawn move.
func (p *Position) Clock() board.Plies { return p.clock }

// Pieces is how many pieces stand on the board.
func (p *Position) Pieces() int { return p.occupied().count() }

func (p *Position) occupied() squares { return p.men[board.White] | p.men[board.Black] }

// find is where the pieces of one role stand, among some squares.
func (p *Position) find(role board.Role, among squares) squares {
	var found squares
	for ; among != 0; among = among.rest() {
		if p.key.at(among.first()).role() == role {
			found |= only(among.first())
		}
	}
	return found
}

// onlyBishopsAndPawns reports whether some squares hold nothing but bishops and pawns.
func (p *Position) onlyBishopsAndPawns(among squares) bool {
	for ; among != 0; among = among.rest() {
		if role := p.key.at(among.first()).role(); role != board.Bishop && role != board.Pawn {
			return false
		}
	}
	return true
}

// put places a piece on an empty square.
func (p *Position) put(s board.Square, piece piece) {
	p.key.ranks[s>>3&7] |= uint32(piece) << (s & 7 * 4)
	p.men[piece.side()] |= only(s)
	if piece.role() == board.King {
		p.kings |= only(s)
	}
}

func (p *Position) clear(s board.Square) {
	p.key.ranks[s>>3&7] &^= 15 << (s & 7 * 4)
	p.men[board.White] &^= only(s)
	p.men[board.Black] &^= only(s)
	p.kings &^= only(s)
}
