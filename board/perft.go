package board

// Perft counts the move sequences of exactly depth plies. The automatic draws do not stop the count.
func (p *Position) Perft(depth Plies) uint64 {
	if depth <= 0 {
		return 1
	}
	return p.perft(make([]perftLevel, depth))
}

type perftLevel struct {
	moves MoveBuffer
	next  Position
}

func (p *Position) perft(levels []perftLevel) (nodes uint64) {
	if len(levels) == 1 {
		return uint64(p.CountMoves())
	}
	level := &levels[0]
	for _, m := range p.AppendMoves(level.moves[:0]) {
		level.next = *p
		level.next.Play(m)
		nodes += level.next.perft(levels[1:])
	}
	return nodes
}
