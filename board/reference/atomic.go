package reference

import "lastpiece/board"

// A castle is one of the four ways to castle.
type castle struct {
	right                      board.Castling
	side                       board.Color
	king, kingTo, rook, rookTo board.Square
}

var castles = [...]castle{
	{board.WhiteKingside, board.White, 4, 6, 7, 5},
	{board.WhiteQueenside, board.White, 4, 2, 0, 3},
	{board.BlackKingside, board.Black, 60, 62, 63, 61},
	{board.BlackQueenside, board.Black, 60, 58, 56, 59},
}

func (p *Position) king(side board.Color) squares { return p.kings & p.men[side] }

// appendAtomicMoves lists the legal moves that start on some squares, by trying each.
func (p *Position) appendAtomicMoves(moves []board.Move, movers squares) []board.Move {
	if p.king(board.White) == 0 || p.king(board.Black) == 0 {
		return moves
	}
	tried := p.appendCastling(p.appendQuietMoves(p.appendCaptures(moves, movers), movers), movers)
	legal := tried[:len(moves)]
	for _, move := range tried[len(moves):] {
		if p.sparesKing(move) {
			legal = append(legal, move)
		}
	}
	return legal
}

// appendCastling checks all but the king's last square, which is tested like that of any move.
func (p *Position) appendCastling(moves []board.Move, movers squares) []board.Move {
	for _, c := range castles {
		if p.key.castling&c.right == 0 || c.side != p.key.turn || !movers.has(c.king) ||
			between[c.king][c.rook]&p.occupied() != 0 {
			continue
		}
		if !p.inCheck(c.side) && p.sparesKing(board.NewMove(c.king, c.rookTo, board.NoRole)) {
			moves = append(moves, board.NewMove(c.king, c.kingTo, board.NoRole))
		}
	}
	return moves
}

// sparesKing reports whether a move keeps the mover's king, and either explodes the other or leaves no check.
func (p *Position) sparesKing(move board.Move) bool {
	side, after := p.key.turn, *p
	after.movePieces(move)
	return after.king(side) != 0 && !after.inCheck(side)
}

// inCheck needs the side to have a king. There is no check once the other king is gone, or while the two touch.
func (p *Position) inCheck(side board.Color) bool {
	king, enemyKing := p.king(side).first(), p.king(opponent(side))
	if enemyKing == 0 || neighbours(king)&enemyKing != 0 {
		return false
	}
	for enemies := p.men[opponent(side)]; enemies != 0; enemies = enemies.rest() {
		from := enemies.first()
		if pattern[p.key.at(from)][from].has(king) && between[from][king]&p.occupied() == 0 {
			return true
		}
	}
	return false
}

func (p *Position) explode(centre board.Square) {
	p.clear(centre)
	for near := neighbours(centre); near != 0; near = near.rest() {
		if p.key.at(near.first()).role() != board.Pawn {
			p.clear(near.first())
		}
	}
}

func (p *Position) bringCastlingRook(kingFrom, kingTo board.Square) {
	for _, c := range castles {
		if c.king == kingFrom && c.kingTo == kingTo {
			p.clear(c.rook)
			p.put(c.rookTo, pieceOf(c.side, board.Rook))
		}
	}
}

func (p *Position) dropLostRights() {
	for _, c := range castles {
		if p.key.castling&c.right == 0 {
			continue
		}
		if p.key.at(c.king) != pieceOf(c.side, board.King) || p.key.at(c.rook) != pieceOf(c.side, board.Rook) {
			p.key.castling &^= c.right
		}
	}
}
