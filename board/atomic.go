package board

func appendAtomicMoves(p *Position, moves []Move) []Move {
	if p.byRole[King].Rest() == 0 {
		return moves
	}
	before, king := len(moves), p.Pieces(p.turn, King)
	moves = p.appendPawnPushes(p.appendPawnCaptures(moves))
	moves = p.appendPieceMoves(moves, p.Side(p.turn)&^king, ^p.Side(p.turn))
	moves = appendMovesFrom(moves, king.First(), KingAttacks(king.First())&^p.Occupied())

	// A quiet move of a piece that stands on no line from the king cannot put it in check.
	risky := Attacks(Queen, king.First(), p.Occupied()) | king
	if p.InCheck() {
		risky = ^Bitboard(0)
	}
	legal := moves[:before]
	for _, m := range moves[before:] {
		if !risky.Has(m.From()) && !p.IsCapture(m) || keepsKingSafe(p, m) {
			legal = append(legal, m)
		}
	}
	return appendCastling(p, legal)
}

// blast is the squares that a capture clears.
func blast(p *Position, m Move) Bitboard {
	cleared := m.From().Bit() | m.To().Bit() | KingAttacks(m.To())&p.Occupied()&^p.byRole[Pawn]
	if !p.Occupied().Has(m.To()) {
		cleared |= (m.To() - p.pawnStep()).Bit()
	}
	return cleared
}

func keepsKingSafe(p *Position, m Move) bool {
	king := p.Pieces(p.turn, King).First()
	if !p.IsCapture(m) {
		if m.From() == king {
			king = m.To()
		}
		return !checkedAt(p, king, p.turn, p.Occupied()^m.From().Bit()^m.To().Bit())
	}
	cleared := blast(p, m)
	if cleared.Has(king) {
		return false
	}
	return cleared&p.byRole[King] != 0 || !checkedAt(p, king, p.turn, p.Occupied()&^cleared)
}

// checkedAt reports whether a side's king would be in check on s, with only the occupied squares holding pieces.
func checkedAt(p *Position, s Square, side Color, occupied Bitboard) bool {
	enemy := p.Side(side.Other()) & occupied
	if KingAttacks(s)&enemy&p.byRole[King] != 0 {
		return false
	}
	attackers := pawnsAttacking(s, side.Other())&p.byRole[Pawn] | KnightAttacks(s)&p.byRole[Knight] |
		BishopAttacks(s, occupied)&(p.byRole[Bishop]|p.byRole[Queen]) | RookAttacks(s, occupied)&(p.byRole[Rook]|p.byRole[Queen])
	return attackers&enemy != 0
}

func isChecked(p *Position, side Color) bool {
	return p.variant == Atomic && p.byRole[King].Rest() != 0 && checkedAt(p, p.Pieces(side, King).First(), side, p.Occupied())
}

// atomicIsDead reports too little material, or a closed position.
func atomicIsDead(p *Position) bool {
	men, bishops := p.Occupied()&^p.byRole[King], p.byRole[Bishop]
	oneSided := men&p.Side(White) == 0 || men&p.Side(Black) == 0
	switch {
	case oneSided && men.Count() == 1 && men == p.byRole[Rook], oneSided && men.Count() <= 2 && men == p.byRole[Knight]:
		return true
	case !oneSided && men.Count() == 2 && men == bishops:
		return !bishops.onOneShade()
	case men != bishops|p.byRole[Pawn] || !p.pawnsAreLocked():
		return false
	case bishops == 0:
		return true
	}
	enemy := p.Side(p.PieceAt(bishops.First()).Color.Other())
	return bishops&enemy == 0 && bishops.onOneShade() && bishops.shade()&enemy&p.byRole[Pawn] == 0
}
