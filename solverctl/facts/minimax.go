package facts

import (
	"cmp"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/verify"
)

// A ReplayedFact is a position's win as the checker found it.
type ReplayedFact struct {
	Key board.Key
	proof.Win
}

// addProof stores the wins of a replayed strategy, each as short as the facts below it now allow.
func (l *Ledger) addProof(proof *verify.Proof) error {
	facts, keys := make([]ReplayedFact, 0, proof.Stored), make([]board.Key, 0, proof.Stored)
	for key, win := range proof.StoredWins() {
		facts, keys = append(facts, ReplayedFact{key, win}), append(keys, key)
	}
	l.expect(len(keys))
	l.Fetch(keys)
	return l.AddReplayed(facts)
}

func (l *Ledger) AddReplayed(facts []ReplayedFact) error {
	// Lengths fall strictly along a proof, so this puts every position after those below it.
	slices.SortFunc(facts, func(a, b ReplayedFact) int { return cmp.Compare(a.Plies, b.Plies) })
	for _, replayed := range facts {
		position := replayed.Key.Position()
		win, won := l.minimax(&position, replayed.Move, proof.Proven, func(child board.Key, below proof.Win) {
			if NeedsEdges(below) {
				l.newEdges = append(l.newEdges, db.Edge{Child: child, Parent: replayed.Key, Move: replayed.Move})
			}
		})
		if !won || win.Plies > replayed.Plies {
			return fmt.Errorf("the store does not bear out the checker on %s in %s", replayed.Move, position.FEN())
		}
		win.Gate = proof.ProofGate
		// The proof above may need a lower DTZ than the played move has.
		l.addShortest(replayed.Key, win, board.ClockLimit-win.DTZ)
		if replayed.DTZ < win.DTZ {
			win.Plies, win.DTZ, win.ShortestDTZ = replayed.Plies, replayed.DTZ, proof.UnsafeDTZ
			l.addWin(replayed.Key, win)
		}
	}
	l.BackUp()
	return nil
}

func (l *Ledger) addWin(key board.Key, win proof.Win) {
	if win.Trust == proof.Proven || !l.isDisproved(key, win) {
		l.setWins(key, l.WinsOf(key).with(win))
	}
}

// tiesWithPlayed reports whether a win is to be left out for the played move, which is as long, and safe at the clock.
func (l *Ledger) tiesWithPlayed(stored Wins, win proof.Win, clock board.Plies) bool {
	played, _ := stored.Best(proof.Proven, 0)
	return !l.Merging && played.Plies == win.Plies && played.Move != win.Move && played.SafeAt(clock)
}

// addShortest is addWin for a move's value at clock 0, which also renews what is remarked on that move.
// The clock is that at which a played move of the same length must be safe, to stay.
func (l *Ledger) addShortest(key board.Key, win proof.Win, clock board.Plies) {
	old := l.WinsOf(key)
	ws := old.edited(win.Move, func(stored *proof.Win) {
		stored.ShortestDTZ = proof.UnsafeDTZ
		if stored.Plies == win.Plies {
			stored.ShortestDTZ, stored.Basis = win.ShortestDTZ, win.Basis
		}
	})
	if !l.tiesWithPlayed(old, win, clock) {
		ws = ws.with(win)
	}
	l.replaceWins(key, old, ws)
}

// Link stores the edges by which a change after the winner's move will reach the position.
func (l *Ledger) Link(position *board.Position, move board.Move) {
	next, parent := position.After(move), position.Key()
	defended := board.Successors(&next)
	for i := range defended {
		if win, won := l.WinAt(&defended[i], position.Turn(), proof.Proven); !won || NeedsEdges(win) {
			l.newEdges = append(l.newEdges, db.Edge{Child: defended[i].Key(), Parent: parent, Move: move})
		}
	}
}

// NeedsEdges is false for a win that can never get shorter. Wins by the very next move have the most parents.
func NeedsEdges(win proof.Win) bool { return win.Plies > 2 && win.Gate != proof.TablebaseGate }

// Revalue works a move's win out again from the positions below it, at clock 0 and at the position's own.
func (l *Ledger) Revalue(position *board.Position, move board.Move) {
	if _, inTables := l.tablebaseGate(position); inTables {
		return
	}
	key, fresh := position.Key(), position.WithClock(0)
	if win, won := l.MinimaxGate(&fresh, move, proof.Proven); won {
		l.addShortest(key, win, position.Clock())
		if !win.SafeAt(position.Clock()) {
			l.addByMinimax(position, move, proof.Proven)
		}
	} else {
		// If the move is proven, it rests on tables that are missing, and its length can no longer be kept exact.
		l.setWins(key, l.WinsOf(key).edited(move, func(stored *proof.Win) { stored.ShortestDTZ = proof.UnsafeDTZ }))
	}
	if l.HasUnproven() {
		l.addByMinimax(position, move, proof.Claimed)
		l.addByMinimax(position, move, proof.Assumed)
	}
}

func (l *Ledger) addByMinimax(position *board.Position, move board.Move, trust proof.Trust) {
	if win, won := l.MinimaxGate(position, move, trust); won && !l.tiesWithPlayed(l.WinsOf(position.Key()), win, position.Clock()) {
		l.addWin(position.Key(), win)
	}
}

// BackUp carries every change so far to all ancestors, through transpositions too. It stops where nothing changes.
func (l *Ledger) BackUp() {
	// Edges that are not stored yet need no visit: their parents were valued after their children.
	edges := l.edgesToUnsettled()
	l.Tx.Facts().PutEdges(l.newEdges)
	l.newEdges = nil
	for ; len(edges) > 0; edges = l.edgesToUnsettled() {
		l.revalueParents(edges)
	}
}

func (l *Ledger) edgesToUnsettled() []db.Edge {
	children := l.unsettled
	l.unsettled = nil
	return l.Tx.Facts().EdgesTo(children...)
}

func (l *Ledger) revalueParents(edges []db.Edge) {
	parents := make([]board.Key, len(edges))
	for i, edge := range edges {
		parents[i] = edge.Parent
	}
	l.Fetch(parents)
	done := make(map[db.Edge]bool, len(edges))
	for _, edge := range edges {
		edge.Child = (board.Key{})
		if !done[edge] {
			done[edge] = true
			// No check reads the edges, and an illegal move could lead to a false win.
			if position := edge.Parent.Position(); canPlay(&position, edge.Move) {
				l.Revalue(&position, edge.Move)
			}
		}
	}
}

// BackUpLine values each of the winner's moves on a line, from its end back, at the line's own clocks.
// That reaches ancestors that no edge leads to yet, and finds the slower wins that a high clock needs.
func (l *Ledger) BackUpLine(line board.Line, winner board.Color) {
	l.BackUp()
	positions := board.PositionsOn(line)
	for i, move := range slices.Backward(line.Moves) {
		position := &positions[i]
		if position.Turn() != winner {
			continue
		}
		if _, won := l.MinimaxGate(position, move, proof.Assumed); !won {
			return
		}
		l.Revalue(position, move)
		l.Link(position, move)
		l.BackUp()
	}
}
