package reference

import "lastpiece/board"

// Play makes a move, which must be legal.
func (p *Position) Play(move board.Move) {
	from, to := move.From(), move.To()
	doubleStep := p.key.at(from).role() == board.Pawn && (to == from+16 || from == to+16)
	p.movePieces(move)
	p.key.turn = opponent(p.key.turn)
	p.key.enPassant = board.NoSquare
	if doubleStep {
		p.offerEnPassant((from + to) / 2)
	}
}

// movePieces does all of a move but hand over the turn.
func (p *Position) movePieces(move board.Move) {
	from, to, side := move.From(), move.To(), p.key.turn
	piece := p.key.at(from)
	captures := p.occupied().has(to)

	p.clock++
	if captures || piece.role() == board.Pawn {
		p.clock = 0
	}
	if piece.role() == board.Pawn && to == p.key.enPassant {
		p.clear(ahead(opponent(side), to))
		captures = true
	}
	if move.Promotion() != board.NoRole {
		piece = pieceOf(side, move.Promotion())
	}
	p.clear(from)
	p.clear(to)
	p.put(to, piece)

	if p.key.variant == board.Atomic {
		if captures {
			p.explode(to)
		} else if piece.role() == board.King {
			p.bringCastlingRook(from, to)
		}
		p.dropLostRights()
	}
}

// offerEnPassant records the square that a pawn has just passed, if the side to move may capture there.
func (p *Position) offerEnPassant(passed board.Square) {
	p.key.enPassant = board.NoSquare
	if passed == board.NoSquare {
		return
	}
	side := p.key.turn
	capturers := p.find(board.Pawn, pattern[pieceOf(opponent(side), board.Pawn)][passed]&p.men[side])
	p.key.enPassant = passed
	for ; capturers != 0; capturers = capturers.rest() {
		if p.key.variant == board.Antichess || p.sparesKing(board.NewMove(capturers.first(), passed, board.NoRole)) {
			return
		}
	}
	p.key.enPassant = board.NoSquare
}
