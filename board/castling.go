package board

import "fmt"

// Castling is a set of castling rights. Its values are stored in users' files.
type Castling uint8

// The four rights, in the order of a FEN's letters.
const (
	WhiteKingside Castling = 1 << iota
	WhiteQueenside
	BlackKingside
	BlackQueenside

	allCastling     = WhiteKingside | WhiteQueenside | BlackKingside | BlackQueenside
	castlingLetters = "KQkq"
)

type castle struct {
	right              Castling
	side               Color
	king, kingTo       Square
	rook, rookTo       Square
	betweenKingAndRook Bitboard
}

var castles = [4]castle{
	{WhiteKingside, White, 4, 6, 7, 5, 0x60},
	{WhiteQueenside, White, 4, 2, 0, 3, 0x0e},
	{BlackKingside, Black, 60, 62, 63, 61, 0x60 << 56},
	{BlackQueenside, Black, 60, 58, 56, 59, 0x0e << 56},
}

// String is the rights as a FEN writes them.
func (c Castling) String() string {
	var letters []byte
	for i := range castles {
		if c&castles[i].right != 0 {
			letters = append(letters, castlingLetters[i])
		}
	}
	if letters == nil {
		return "-"
	}
	return string(letters)
}

func appendCastling(p *Position, moves []Move) []Move {
	for i := range castles {
		c := &castles[i]
		if p.castling&c.right == 0 || c.side != p.turn || p.Occupied()&c.betweenKingAndRook != 0 {
			continue
		}
		kingLifted := p.Occupied() ^ c.king.Bit()
		rookMoved := kingLifted ^ c.rook.Bit() ^ c.rookTo.Bit()
		if !checkedAt(p, c.king, c.side, kingLifted) && !checkedAt(p, c.rookTo, c.side, kingLifted) && !checkedAt(p, c.kingTo, c.side, rookMoved) {
			moves = append(moves, NewMove(c.king, c.kingTo, NoRole))
		}
	}
	return moves
}

// castleOf is the castling that a legal move performs, or nil.
func castleOf(p *Position, m Move) *castle {
	for i := range castles {
		if c := &castles[i]; p.castling&c.right != 0 && m.From() == c.king && m.To() == c.kingTo {
			return c
		}
	}
	return nil
}

// checkCastling refuses a right that Chess960's rules would honour and ours cannot: king and rook stand on their back
// rank, the rook on the right's wing, but not both at home. Without that defence, a proof would be of another game.
func checkCastling(p *Position) error {
	for i := range castles {
		c := &castles[i]
		backRank := rank1 << (8 * c.king.Rank())
		king, rooks := p.Pieces(c.side, King)&backRank, p.Pieces(c.side, Rook)&backRank
		if p.castling&c.right == 0 || king == 0 || king.Has(c.king) && rooks.Has(c.rook) {
			continue
		}
		wing := king - 1
		if c.rook > c.king {
			wing = ^wing
		}
		if rooks&wing != 0 {
			return fmt.Errorf("the castling right %s needs the king on %s and a rook on %s: Lastpiece does not play Chess960 castling, so remove the right if it is lost",
				c.right, c.king, c.rook)
		}
	}
	return nil
}

// dropLostCastling removes the rights whose king or rook is no longer at home.
func dropLostCastling(p *Position) {
	for i := range castles {
		if c := &castles[i]; !p.Pieces(c.side, King).Has(c.king) || !p.Pieces(c.side, Rook).Has(c.rook) {
			p.castling &^= c.right
		}
	}
}
