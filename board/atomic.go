package board

func (p *Position) appendAtomicMoves(moves []Move) []Move {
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
		if !risky.Has(m.From()) && !p.IsCapture(m) || p.keepsKingSafe(m) {
			legal = append(legal, m)
		}
	}
	return p.appendCastling(legal)
}

// blast is the squares that a capture clears.
func (p *Position) blast(m Move) Bitboard {
	cleared := m.From().Bit() | m.To().Bit() | KingAttacks(m.To())&p.Occupied()&^p.byRole[Pawn]
	if !p.Occupied().Has(m.To()) {
		cleared |= (m.To() - p.pawnStep()).Bit()
	}
	return cleared
}

func (p *Position) keepsKingSafe(m Move) bool {
	king := p.Pieces(p.turn, King).First()
	if !p.IsCapture(m) {
		if m.From() == king {
			king = m.To()
		}
		return !p.checkedAt(king, p.turn, p.Occupied()^m.From().Bit()^m.To().Bit())
	}
	cleared := p.blast(m)
	if cleared.Has(king) {
		return false
	}
	return cleared&p.byRole[King] != 0 || !p.checkedAt(king, p.turn, p.Occupied()&^cleared)
}

// checkedAt reports whether a side's king would be in check on s, with only the occupied squares holding pieces.
func (p *Position) checkedAt(s Square, side Color, occupied Bitboard) bool {
	enemy := p.Side(side.Other()) & occupied
	if KingAttacks(s)&enemy&p.byRole[King] != 0 {
		return false
	}
	attackers := pawnsAttacking(s, side.Other())&p.byRole[Pawn] | KnightAttacks(s)&p.byRole[Knight] |
		BishopAttacks(s, occupied)&(p.byRole[Bishop]|p.byRole[Queen]) | RookAttacks(s, occupied)&(p.byRole[Rook]|p.byRole[Queen])
	return attackers&enemy != 0
}

// InCheck reports whether the side to move is in check. Antichess has no check.
func (p *Position) InCheck() bool { return p.isChecked(p.turn) }

func (p *Position) isChecked(side Color) bool {
	return p.variant == Atomic && p.byRole[King].Rest() != 0 && p.checkedAt(p.Pieces(side, King).First(), side, p.Occupied())
}

// atomicIsDead reports too little material, or a closed position.
func (p *Position) atomicIsDead() bool {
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
