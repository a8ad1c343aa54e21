package board

// Perft counts the move sequences of exactly depth plies. The automatic draws do not stop the count.
func Perft(p *Position, depth Plies) uint64 {
	if depth <= 0 {
		return 1
	}
	return perft(p, make([]perftLevel, depth))
}

type perftLevel struct {
	moves MoveBuffer
	next  Position
}

func perft(p *Position, levels []perftLevel) (nodes uint64) {
	if len(levels) == 1 {
		return uint64(p.CountMoves())
	}
	level := &levels[0]
	for _, m := range p.AppendMoves(level.moves[:0]) {
		level.next = *p
		level.next.Play(m)
		nodes += perft(&level.next, levels[1:])
	}
	return nodes
}
