package board

// SAN writes a legal move as Lichess does: "#" marks any move that ends the game with a winner.
func (p *Position) SAN(m Move) string {
	next := p.After(m)
	switch outcome := next.Outcome(); {
	case outcome == WhiteWins || outcome == BlackWins:
		return p.bareSAN(m) + "#"
	case next.InCheck():
		return p.bareSAN(m) + "+"
	}
	return p.bareSAN(m)
}

func (p *Position) bareSAN(m Move) string {
	if c := p.castleOf(m); c != nil {
		if c.kingTo > c.king {
			return "O-O"
		}
		return "O-O-O"
	}
	var text string
	if role := p.RoleAt(m.From()); role != Pawn {
		text = string(role.Letter()) + p.disambiguation(m)
	} else if p.IsCapture(m) {
		text = m.From().File().String()
	}
	if p.IsCapture(m) {
		text += "x"
	}
	text += m.To().String()
	if m.Promotion() != NoRole {
		text += "=" + string(m.Promotion().Letter())
	}
	return text
}

// disambiguation is as much of the origin as tells a piece's move from those of its like.
func (p *Position) disambiguation(m Move) string {
	var buffer MoveBuffer
	var rivals Bitboard
	from := m.From()
	for _, other := range p.AppendMoves(buffer[:0]) {
		if other.To() == m.To() && other.From() != from && p.RoleAt(other.From()) == p.RoleAt(from) {
			rivals |= other.From().Bit()
		}
	}
	switch {
	case rivals == 0:
		return ""
	case rivals&(fileA<<from.File()) == 0:
		return from.File().String()
	case rivals&(rank1<<(8*from.Rank())) == 0:
		return from.Rank().String()
	}
	return from.String()
}

// NumberedSAN writes a legal move with its number, as in "2. Ba6" or "2... Nxa6".
func (p *Position) NumberedSAN(m Move) string { return p.numberPrefix() + " " + p.SAN(m) }
