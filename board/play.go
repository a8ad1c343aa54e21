package board

// After is the position that a legal move leads to.
func (p *Position) After(m Move) Position {
	next := *p
	next.Play(m)
	return next
}

// Play makes a move, which must be legal.
func (p *Position) Play(m Move) {
	if p.variant == Atomic {
		p.playAtomic(m)
		return
	}
	p.pass(m, p.shift(m))
}

func (p *Position) playAtomic(m Move) {
	moved := NoRole
	if p.IsCapture(m) {
		p.remove(blast(p, m))
		p.clock = 0
	} else {
		if c := castleOf(p, m); c != nil {
			p.remove(c.rook.Bit())
			p.put(Piece{Rook, c.side}, c.rookTo)
		}
		moved = p.shift(m)
	}
	if p.castling != 0 {
		dropLostCastling(p)
	}
	p.pass(m, moved)
}

// shift moves a piece, takes what it captures, runs the clock, and returns the role that moved.
func (p *Position) shift(m Move) Role {
	from, to := m.From().Bit(), m.To().Bit()
	us, them := p.turn&1, p.turn&1^1
	moved, taken := p.RoleAt(m.From()), p.RoleAt(m.To())
	arrives := moved
	p.clock++
	if taken != NoRole {
		p.clock = 0
		p.byRole[taken] ^= to
		p.byColor[them] ^= to
	}
	if moved == Pawn {
		p.clock = 0
		if m.To() == p.enPassant {
			p.remove((m.To() - p.pawnStep()).Bit())
		}
		arrives = max(Pawn, m.Promotion())
	}
	p.byRole[moved] ^= from
	p.byRole[arrives] |= to
	p.byColor[us] ^= from | to
	p.byRole[NoRole] = p.byColor[White] | p.byColor[Black]
	return moved
}

// pass hands the turn over after a move.
func (p *Position) pass(m Move, moved Role) {
	p.number += MoveNumber(p.turn)
	p.turn = p.turn.Other()
	p.enPassant = NoSquare
	if moved == Pawn && m.From()^m.To() == 16 {
		p.allowEnPassant((m.From() + m.To()) / 2)
	}
}

// allowEnPassant records the square behind a double step if the side to move can capture on it.
func (p *Position) allowEnPassant(target Square) {
	p.enPassant = target
	for b := pawnsAttacking(target, p.turn) & p.Pieces(p.turn, Pawn); b != 0; b = b.Rest() {
		if p.variant == Antichess || p.byRole[King].Rest() != 0 && keepsKingSafe(p, NewMove(b.First(), target, NoRole)) {
			return
		}
	}
	p.enPassant = NoSquare
}
