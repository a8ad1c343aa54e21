package facts

import (
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
)

// replaceUnreadable takes only the moves from a damaged block, and works its wins and edges out again. A win that
// damage has made longer still holds, so an inspection would blame its parent.
func (i *inspector) replaceUnreadable() {
	var blocks []db.UnreadableFact
	for _, fact := range i.tx.UnreadableFacts() {
		i.tx.DeleteUnreadable(fact)
		if fact.IsBlock {
			blocks = append(blocks, fact)
		} else if fact.Position != (board.Key{}) {
			i.before[fact.Position] = nil
		}
	}
	if len(blocks) == 0 {
		return
	}
	for _, block := range blocks {
		i.dropSalvaged(block.Salvaged)
	}
	i.restoreLost(func(key board.Key) bool {
		return slices.ContainsFunc(blocks, func(block db.UnreadableFact) bool { return block.Covers(key) })
	})
	i.rebuild(nil)
}

// dropSalvaged keeps someone's word, which cannot be worked out. Without a source, that is a proof whose trust is damaged.
func (i *inspector) dropSalvaged(keys []board.Key) {
	kept := map[board.Key][]proof.Win{}
	i.tx.Facts().WinsAt(keys, func(key board.Key, ws []proof.Win) {
		for n, win := range ws {
			if IsUnprovenLeaf(win) && i.tx.Facts().Source(key, win.Trust) == "" {
				ws[n].Trust = proof.Proven
			}
		}
		if len(Wins(ws).proven()) > 0 {
			i.before[key], kept[key] = ws, Wins(ws).without(func(w proof.Win) bool { return w.Trust == proof.Proven })
		}
	})
	i.tx.Facts().PutWins(kept)
}

// restoreLost stores the missing edges to the covered positions, whose parents may be anywhere. It also notes for
// rebuild each of those positions that is left with an older, longer win.
func (i *inspector) restoreLost(covered func(board.Key) bool) {
	var lost []db.Edge
	l := i.NewLedger(i.ctx, i.tx)
	i.tx.Facts().EachFact(func(key board.Key, ws []proof.Win) {
		position := key.Position()
		for n, win := range ws {
			if IsUnprovenLeaf(win) || !canPlay(&position, win.Move) {
				continue
			}
			if _, noted := i.before[key]; n == 0 && !noted && covered(key) {
				if now, won := l.MinimaxGate(&position, win.Move, proof.Proven); won && now.Plies < win.Plies {
					i.before[key] = ws
				}
			}
			if slices.ContainsFunc(board.KeysOf(board.Successors(new(position.After(win.Move)))), covered) {
				l.Link(&position, win.Move)
			}
		}
		for _, edge := range l.newEdges {
			if covered(edge.Child) && !slices.Contains(i.tx.Facts().EdgesTo(edge.Child), edge) {
				lost = append(lost, edge)
			}
		}
		l.newEdges = l.newEdges[:0]
		l.Forget()
	})
	i.tx.Facts().PutEdges(lost)
}
