package repertoire

import (
	"lastpiece/board"
	"lastpiece/board/proof"
)

// A draft is the nodes that a new branch needs beside those of the repertoire.
type draft struct {
	*Repertoire
	source Source
	// added holds nil for the positions on the line at hand.
	added map[board.Key]*node
	limit int
}

func (r *Repertoire) newDraft(source Source, limit int) *draft {
	return &draft{Repertoire: r, source: source, added: map[board.Key]*node{}, limit: limit}
}

// attack makes the branch of a move, or of NoMove at the defender's turn. Like link, it fails if a line is not won,
// goes round, or needs more nodes than the limit.
func (d *draft) attack(position *board.Position, move board.Move) (branch, bool) {
	b, reversible, defended := branch{move: move}, true, false
	if move != board.NoMove {
		b.step, reversible = span{1, 1}, !position.IsZeroing(move)
	}
	for defence, child := range proof.Children(position, move) {
		if !d.link(&b, child, reversible && child.Clock() > 0) {
			return b, false
		}
		defended = defence != board.NoMove
	}
	if defended {
		b.step.plies++
		if reversible {
			b.step.dtz++
		}
	}
	return b, true
}

func (d *draft) link(b *branch, position *board.Position, reversible bool) bool {
	if outcome := position.Outcome(); outcome != board.Ongoing {
		return outcome == board.WinFor(d.winner)
	}
	key := position.Key()
	n, met := d.nodes[key]
	if !met {
		n, met = d.added[key]
	}
	if !met {
		n = d.add(key)
	}
	b.links = append(b.links, link{n, reversible})
	return n != nil
}

func (d *draft) add(key board.Key) *node {
	position := key.Position()
	move := d.source(&position)
	if move == board.NoMove || len(d.added) >= d.limit || !position.IsLegal(move) {
		return nil
	}
	d.added[key] = nil
	b, ok := d.attack(&position, move)
	if !ok {
		return nil
	}
	d.added[key] = &node{key: key, branch: b, span: b.measure()}
	return d.added[key]
}
