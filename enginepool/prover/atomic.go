package prover

import (
	"lastpiece/board"
	"lastpiece/enginepool/prover/internal/guess"
)

// guessAtomic rates each move by the replies that it leaves, and by whether a king is about to explode.
func (w *worker) guessAtomic(f *frame) {
	for i := range f.edges {
		next := f.position.After(f.edges[i].move)
		replies, mover := effort(next.CountMoves()), f.position.Turn()
		// Both are efforts for the side that moves: to make its move good, and to show that it is not.
		good, bad := 16*replies, effort(16)
		switch {
		case replies == 0:
			good, bad = 1, 1<<10
		case threatensKing(&next, mover.Other()):
			good, bad = 1<<10*replies, 1
		case next.InCheck():
			good = 4 * replies
		case threatensKing(&next, mover):
			good = 2 * replies
		}
		if mover != w.Winner {
			good, bad = bad, good
		}
		f.edges[i].value = open(guess.Cost{Proof: good, Disproof: bad})
	}
}

// threatensKing reports whether a side attacks a piece whose blast would take the enemy king and spare its own.
func threatensKing(p *board.Position, side board.Color) bool {
	own, enemy := p.Pieces(side, board.King).First(), p.Pieces(side.Other(), board.King).First()
	return board.KingAttacks(enemy)&^board.KingAttacks(own)&p.Side(side.Other())&p.Attacked(side) != 0
}
