package facts

import (
	"lastpiece/board"
	"lastpiece/board/proof"
)

// newParts is a strategy without the positions from which the store plays the same moves to the end. The checker takes
// the stored win there, so leaving out too much could cost a shorter win, but never let a wrong one in.
type newParts struct {
	strategy proof.Strategy
	ledger   *Ledger
	// adds has the verdicts on the positions whose move is the stored one.
	adds map[board.Key]bool
}

func newPartsOf(strategy proof.Strategy, l *Ledger) *newParts {
	return &newParts{strategy, l, map[board.Key]bool{}}
}

// Choose implements verify.Strategy.
func (n *newParts) Choose(position *board.Position) (proof.Win, error) {
	key := position.Key()
	move := n.strategy[key]
	if move == board.NoMove {
		return proof.Win{}, nil
	}
	if stored, same := n.storedAs(key, move); same && PlaysShortest(position, stored) && !n.addsBelow(position, move) {
		return proof.Win{}, nil
	}
	return proof.Win{Move: move}, nil
}

func (n *newParts) storedAs(key board.Key, move board.Move) (shortest proof.Win, same bool) {
	shortest, won := Wins(n.ledger.Tx.Facts().Wins(key)).Best(proof.Proven, 0)
	return shortest, won && shortest.Move == move
}

// addsBelow reports whether anything after a move that is stored could change the store.
func (n *newParts) addsBelow(position *board.Position, move board.Move) bool {
	key := position.Key()
	adds, seen := n.adds[key]
	if seen {
		return adds
	}
	// Only a damaged file has an illegal move or a cycle, and the checker is to name it.
	n.adds[key] = true
	if !position.IsLegal(move) {
		return true
	}
	var room board.MoveBuffer
	next := position.After(move)
	for _, defence := range next.AppendMoves(room[:0]) {
		if defended := next.After(defence); n.addsAt(&defended) {
			return true
		}
	}
	n.adds[key] = false
	return false
}

func (n *newParts) addsAt(position *board.Position) bool {
	key := position.Key()
	if position.Occupied().Count() <= n.ledger.TablePieces && len(n.ledger.Tx.Facts().Wins(key)) > 0 {
		// The win may be older than a table that has a shorter one.
		return true
	}
	move := n.strategy[key]
	if move == board.NoMove {
		return false
	}
	if adds, seen := n.adds[key]; seen {
		return adds
	}
	_, same := n.storedAs(key, move)
	return !same || n.addsBelow(position, move)
}
