package board

import "strings"

// A Role is a kind of piece. Its values are stored in users' files.
type Role uint8

// NoRole stands for an empty square, or for a move that does not promote.
const (
	NoRole Role = iota
	Pawn
	Knight
	Bishop
	Rook
	Queen
	King
)

const roleLetters = "-PNBRQK"

// Letter is the role's capital letter in FEN and SAN.
func (r Role) Letter() byte { return roleLetters[r] }

// String is the role's name in lower case.
func (r Role) String() string {
	return [...]string{"none", "pawn", "knight", "bishop", "rook", "queen", "king"}[r]
}

// RoleOf reads a role's letter in either case, and gives NoRole for any other byte.
func RoleOf(letter byte) Role {
	return Role(max(0, strings.IndexByte(roleLetters, letter&^lowerCaseBit)))
}

const lowerCaseBit = 'a' - 'A'

// A Piece is a role and a colour. The zero Piece is an empty square.
type Piece struct {
	Role  Role
	Color Color
}

// Letter is the piece's letter in FEN: a capital for White.
func (p Piece) Letter() byte {
	if p.Color == Black {
		return p.Role.Letter() | lowerCaseBit
	}
	return p.Role.Letter()
}
