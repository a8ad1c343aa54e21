package prover

import (
	"lastpiece/board"
	"lastpiece/enginepool"
)

// judge settles a position without searching it, where the rules, the length bound or the tables allow.
// It is the only source of wins besides proven facts, and it sees the legal move count before any bound or budget.
func (w *worker) judge(f *frame, legalMoves int) (value, bool) {
	p := &f.position
	switch {
	case legalMoves == 0 && p.OutcomeWithoutMoves() == board.WinFor(w.Winner):
		return won(0, 0), true
	case legalMoves == 0, p.IsDead():
		return lost(anyLength, 0, certain), true
	case p.Clock() >= board.ClockLimit:
		return lost(anyLength, board.ClockLimit, certain), true
	}
	if f.left != anyLength {
		if least := leastPlies(p, w.Winner); least > f.left {
			return lost(least-1, 0, certain), true
		}
		if staysMobile(p, w.Winner, f.left) || lacksLastMove(p, w.Winner, f.left) {
			return lost(f.left, 0, certain), true
		}
		if w.doubt == dropped && likelyPlies(p, w.Winner) > f.left {
			return lost(f.left, 0, w.doubt), true
		}
	}
	if p.Occupied().Count() <= w.tablePieces && (f.ply > 0 || len(w.Moves) == 0) {
		if v, ok := w.probe(p, f.left); ok {
			return v, true
		}
	}
	if f.ply == maxDepth || !w.strict && w.repeats(f) {
		return lost(f.left, 0, w.doubt), true
	}
	return value{}, false
}

func (w *worker) probe(p *board.Position, left board.Plies) (value, bool) {
	ending, clock := w.tables.Probe(p), p.Clock()
	win, spoiled := enginepool.EndingWin, enginepool.EndingCursedWin
	if p.Turn() != w.Winner {
		win, spoiled = enginepool.EndingLoss, enginepool.EndingBlessedLoss
	}
	switch {
	case ending.Result == enginepool.EndingUnknown:
		return value{}, false
	case ending.Result == win && ending.Plies <= left:
		// The table vouches for this clock only, so the DTZ is taken to use up all the rest.
		return won(ending.Plies, board.ClockLimit-clock), true
	case ending.Result == win:
		return lost(ending.Plies-1, clock, certain), true
	case ending.Result == spoiled, ending.Result == enginepool.EndingDraw:
		return lost(anyLength, clock, certain), true
	}
	return lost(anyLength, 0, certain), true
}

// repeats reports whether the position stands earlier on the line. A shortest win never comes back to a position.
func (w *worker) repeats(f *frame) bool {
	for ply := f.ply - 4; ply >= max(0, f.ply-int(f.position.Clock())); ply -= 2 {
		if w.frames[ply].hash == f.hash {
			return true
		}
	}
	return false
}

// lookUpFact looks for a win among the question's proven facts. A look-up costs as much as dozens of nodes,
// so it is made only near the root and where much work has gone already.
func (w *worker) lookUpFact(f *frame, r *record) (value, bool) {
	const muchWork = 1000
	if w.Known == nil || f.position.Turn() != w.Winner || f.ply > nearRoot && r.work() < muchWork {
		return value{}, false
	}
	win, ok := w.Known.ProvenWin(&f.position)
	if !ok || win.Plies > f.left {
		return value{}, false
	}
	v := won(win.Plies, win.DTZ)
	w.store(f, v, win.Move, 0)
	return v, true
}
