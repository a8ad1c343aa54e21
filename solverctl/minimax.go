package solverctl

import (
	"cmp"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

// A replayedFact is a position's win as the checker found it.
type replayedFact struct {
	key board.Key
	enginepool.Win
}

// addProof stores the wins of a replayed strategy, each as short as the facts below it now allow.
func (l *ledger) addProof(proof *verify.Proof) error {
	facts, keys := make([]replayedFact, 0, proof.Stored), make([]board.Key, 0, proof.Stored)
	for key, win := range proof.StoredWins() {
		facts, keys = append(facts, replayedFact{key, win}), append(keys, key)
	}
	l.fetch(keys)
	return l.addReplayed(facts)
}

func (l *ledger) addReplayed(facts []replayedFact) error {
	// Lengths fall strictly along a proof, so this puts every position after those below it.
	slices.SortFunc(facts, func(a, b replayedFact) int { return cmp.Compare(a.Plies, b.Plies) })
	for _, replayed := range facts {
		position := replayed.key.Position()
		win, won := l.minimaxGate(&position, replayed.Move, db.Proven)
		if !won || win.Plies > replayed.Plies {
			return fmt.Errorf("the store does not bear out the checker on %s in %s", replayed.Move, position.FEN())
		}
		win.Gate = db.ProofGate
		l.addShortest(replayed.key, win)
		if replayed.Quiet < win.Quiet {
			win.Plies, win.Quiet, win.Haste = replayed.Plies, replayed.Quiet, db.TooHasty
			l.addWin(replayed.key, win)
		}
		l.link(&position, replayed.Move)
	}
	l.backUp()
	return nil
}

func (l *ledger) addWin(key board.Key, win db.Win) {
	if win.Trust == db.Proven || !l.isDisproved(key, win) {
		l.setWins(key, l.winsOf(key).with(win))
	}
}

// addShortest is addWin for a move's value at clock 0, which also renews what is remarked on that move.
func (l *ledger) addShortest(key board.Key, win db.Win) {
	l.setWins(key, l.winsOf(key).edited(win.Move, func(stored *db.Win) {
		if stored.Haste = db.TooHasty; stored.Plies == win.Plies {
			stored.Haste, stored.Basis = win.Haste, win.Basis
		}
	}).with(win))
}

// link stores the edges by which a change after the winner's move will reach the position.
func (l *ledger) link(position *board.Position, move board.Move) {
	next, parent := position.After(move), position.Key()
	defended := successors(&next)
	l.fetchPositions(defended)
	for i := range defended {
		if win, won := l.winAt(&defended[i], position.Turn(), db.Proven); !won || needsEdges(win) {
			l.newEdges = append(l.newEdges, db.Edge{Child: defended[i].Key(), Parent: parent, Move: move})
		}
	}
}

// needsEdges is false for a win that can never get shorter. Wins by the very next move have the most parents.
func needsEdges(win db.Win) bool { return win.Plies > 2 && win.Gate != db.TablebaseGate }

// revalue works a move's win out again from the positions below it, at clock 0 and at the position's own.
func (l *ledger) revalue(position *board.Position, move board.Move) {
	if _, inTables := l.tablebaseGate(position); inTables {
		return
	}
	key, fresh := position.Key(), position.WithClock(0)
	if win, won := l.minimaxGate(&fresh, move, db.Proven); won {
		l.addShortest(key, win)
		if !win.SafeAt(position.Clock()) {
			l.addByMinimax(position, move, db.Proven)
		}
	} else {
		// If the move is proven, it rests on tables that are missing, and its length can no longer be kept exact.
		l.setWins(key, l.winsOf(key).edited(move, func(stored *db.Win) { stored.Haste = db.TooHasty }))
	}
	if l.hasHearsay() {
		l.addByMinimax(position, move, db.Claimed)
		l.addByMinimax(position, move, db.Assumed)
	}
}

func (l *ledger) addByMinimax(position *board.Position, move board.Move, trust db.Trust) {
	if win, won := l.minimaxGate(position, move, trust); won {
		l.addWin(position.Key(), win)
	}
}

// backUp carries every change so far to all ancestors, through transpositions too. It stops where nothing changes.
func (l *ledger) backUp() {
	// Edges that are not stored yet need no visit: their parents were valued after their children.
	edges := l.edgesToUnsettled()
	l.tx.PutEdges(l.newEdges)
	l.newEdges = nil
	for ; len(edges) > 0; edges = l.edgesToUnsettled() {
		l.revalueParents(edges)
	}
}

func (l *ledger) edgesToUnsettled() []db.Edge {
	children := l.unsettled
	l.unsettled = nil
	return l.tx.EdgesTo(children...)
}

func (l *ledger) revalueParents(edges []db.Edge) {
	parents := make([]board.Key, len(edges))
	for i, edge := range edges {
		parents[i] = edge.Parent
	}
	l.fetch(parents)
	done := make(map[db.Edge]bool, len(edges))
	for _, edge := range edges {
		if edge.Child = (board.Key{}); !done[edge] {
			done[edge] = true
			position := edge.Parent.Position()
			l.revalue(&position, edge.Move)
		}
	}
}

// backUpLine values each of the winner's moves on a line, from its end back, at the line's own clocks.
// That reaches ancestors that no edge leads to yet, and finds the slower wins that a high clock needs.
func (l *ledger) backUpLine(line board.Line, winner board.Color) {
	l.backUp()
	positions := positionsOn(line)
	for i, move := range slices.Backward(line.Moves) {
		position := &positions[i]
		if position.Turn() != winner {
			continue
		}
		if _, won := l.minimaxGate(position, move, db.Assumed); !won {
			return
		}
		l.revalue(position, move)
		l.link(position, move)
		l.backUp()
	}
}

// positionsOn lists the positions of a line, from its start to its end.
func positionsOn(line board.Line) []board.Position {
	positions := append(make([]board.Position, 0, len(line.Moves)+1), line.Start)
	for i, move := range line.Moves {
		positions = append(positions, positions[i].After(move))
	}
	return positions
}
