package prover

import "lastpiece/board"

// viable narrows a position's legal moves to those worth a search, in place. In atomic that is a move which explodes the
// enemy king, or else the moves after which the mover's own king is not exploded at once. One move is always left.
//
// DTZ is the most that a dropped move takes up to and including the explosion.
func viable(p *board.Position, legal []board.Move) (kept []board.Move, dtz board.Plies) {
	if p.Variant() != board.Atomic || len(legal) < 2 {
		return legal, 0
	}
	us, them := p.Turn(), p.Turn().Other()
	if targets := board.KingAttacks(p.Pieces(them, board.King).First()); targets&p.Side(them) != 0 || p.EnPassant() != board.NoSquare {
		for i, m := range legal {
			if targets.Has(m.To()) && p.IsCapture(m) {
				return legal[i : i+1], 0
			}
		}
	}
	// The 50-move rule could come before the explosion.
	if p.Clock()+2 > board.ClockLimit {
		return legal, 0
	}

	king, attacked := p.Pieces(us, board.King), p.Attacked(them)
	threatened := fuses(p, us)&attacked != 0
	// Only a block ends a threat, and only a piece next to the king makes one, unless a line opens or the king moves.
	decisive := board.KingAttacks(king.First())
	if threatened {
		decisive = attacked
	}
	kept = legal[:0]
	for _, m := range legal {
		loses := threatened
		if decisive.Has(m.To()) || (attacked | king).Has(m.From()) || p.IsCapture(m) {
			next := p.After(m)
			loses = fuses(&next, us)&next.Attacked(them) != 0
		}
		switch {
		case !loses:
			kept = append(kept, m)
		case p.IsZeroing(m):
			dtz = max(dtz, 1)
		default:
			dtz = 2
		}
	}
	return legal[:max(1, len(kept))], dtz
}

// fuses is the pieces of a side whose capture would explode its king, and spare the other.
func fuses(p *board.Position, side board.Color) board.Bitboard {
	own, enemy := p.Pieces(side, board.King).First(), p.Pieces(side.Other(), board.King).First()
	return board.KingAttacks(own) &^ board.KingAttacks(enemy) & p.Side(side)
}

// lacksLastMove reports that the winner of an atomic position has time for only one move, and none that ends the game.
// Such last plies are most of an exhaustive search, and too plain to need an estimate or a record.
func lacksLastMove(p *board.Position, winner board.Color, plies board.Plies) bool {
	if p.Variant() != board.Atomic || plies > 2 || p.Turn() != winner {
		return false
	}
	var buffer board.MoveBuffer
	for _, m := range p.AppendMoves(buffer[:0]) {
		if next := p.After(m); next.Role(board.King).Rest() == 0 || next.InCheck() && next.CountMoves() == 0 {
			return false
		}
	}
	return true
}
