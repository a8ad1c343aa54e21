package reference

import (
	"slices"

	"lastpiece/board"
)

const everywhere = ^squares(0)

// AppendMoves appends the legal moves. A won game has none; the automatic draws do not take moves away.
func (p *Position) AppendMoves(moves []board.Move) []board.Move {
	if p.key.variant == board.Atomic {
		return p.appendAtomicMoves(moves, everywhere)
	}
	before := len(moves)
	if moves = p.appendCaptures(moves, everywhere); len(moves) > before {
		return moves
	}
	return p.appendQuietMoves(moves, everywhere)
}

// IsLegal reports whether the move is among the legal ones.
func (p *Position) IsLegal(move board.Move) bool {
	var room [64]board.Move
	mover := only(move.From())
	if p.key.variant == board.Atomic {
		return slices.Contains(p.appendAtomicMoves(room[:0], mover), move)
	}
	if slices.Contains(p.appendCaptures(room[:0], mover), move) {
		return true
	}
	return len(p.appendCaptures(room[:0], everywhere)) == 0 &&
		slices.Contains(p.appendQuietMoves(room[:0], mover), move)
}

// hasMove looks at one piece after another, since the first usually settles it.
// In antichess a piece that is held back by a compulsory capture still shows that some move exists.
func (p *Position) hasMove() bool {
	var room [64]board.Move
	for rest := p.men[p.key.turn&1]; rest != 0; rest = rest.rest() {
		mover := only(rest.first())
		if p.key.variant == board.Atomic {
			if len(p.appendAtomicMoves(room[:0], mover)) > 0 {
				return true
			}
		} else if len(p.appendCaptures(room[:0], mover)) > 0 || len(p.appendQuietMoves(room[:0], mover)) > 0 {
			return true
		}
	}
	return false
}

// appendCaptures lists the captures of the side to move that start on some squares, with no regard for kings.
func (p *Position) appendCaptures(moves []board.Move, movers squares) []board.Move {
	occupied, enemies := p.occupied(), p.men[opponent(p.key.turn)]
	for movers &= p.men[p.key.turn&1]; movers != 0; movers = movers.rest() {
		from := movers.first()
		piece := p.key.at(from)
		victims := enemies
		if p.key.enPassant != board.NoSquare && piece.role() == board.Pawn {
			victims |= only(p.key.enPassant)
		}
		for targets := pattern[piece][from] & victims; targets != 0; targets = targets.rest() {
			if to := targets.first(); between[from][to]&occupied == 0 {
				moves = p.appendMove(moves, piece, from, to)
			}
		}
	}
	return moves
}

// appendQuietMoves is appendCaptures for the moves that take nothing, castling aside.
func (p *Position) appendQuietMoves(moves []board.Move, movers squares) []board.Move {
	occupied := p.occupied()
	for movers &= p.men[p.key.turn&1]; movers != 0; movers = movers.rest() {
		from := movers.first()
		piece := p.key.at(from)
		targets := pattern[piece][from]
		if piece.role() == board.Pawn {
			targets = pawnSteps(piece.side(), from)
		}
		for targets &^= occupied; targets != 0; targets = targets.rest() {
			if to := targets.first(); between[from][to]&occupied == 0 {
				moves = p.appendMove(moves, piece, from, to)
			}
		}
	}
	return moves
}

func pawnSteps(side board.Color, from board.Square) squares {
	next := ahead(side, from)
	if side == board.White && from/8 == 1 || side == board.Black && from/8 == 6 {
		return only(next) | only(ahead(side, next))
	}
	return only(next)
}

func (p *Position) appendMove(moves []board.Move, piece piece, from, to board.Square) []board.Move {
	if piece.role() != board.Pawn || to/8 != 0 && to/8 != 7 {
		return append(moves, board.NewMove(from, to, board.NoRole))
	}
	for _, role := range [...]board.Role{board.Queen, board.Rook, board.Bishop, board.Knight} {
		moves = append(moves, board.NewMove(from, to, role))
	}
	if p.key.variant == board.Antichess {
		moves = append(moves, board.NewMove(from, to, board.King))
	}
	return moves
}
