package board

func bareSAN(p *Position, m Move) string {
	if c := castleOf(p, m); c != nil {
		if c.kingTo > c.king {
			return "O-O"
		}
		return "O-O-O"
	}
	var text string
	if role := p.RoleAt(m.From()); role != Pawn {
		text = string(role.Letter()) + disambiguation(p, m)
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
func disambiguation(p *Position, m Move) string {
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
