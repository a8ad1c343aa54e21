package repertoire

import "lastpiece/board"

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

// attack makes the branch of a move. Like defend and link, it fails if a line is not won, goes round, or needs more
// nodes than the limit.
func (d *draft) attack(key board.Key, move board.Move) (branch, bool) {
	position := key.Position()
	position.Play(move)
	b := branch{move: move, step: span{1, 1}}
	ok := d.defend(&b, &position, position.Clock() > 0)
	return b, ok
}

func (d *draft) defend(b *branch, position *board.Position, reversible bool) bool {
	if outcome := position.Outcome(); outcome != board.Ongoing {
		return outcome == board.WinFor(d.winner)
	}
	if b.step.plies++; reversible {
		b.step.quiet++
	}
	var room board.MoveBuffer
	for _, defence := range position.AppendMoves(room[:0]) {
		if next := position.After(defence); !d.link(b, &next, reversible && next.Clock() > 0) {
			return false
		}
	}
	return true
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
	b, ok := d.attack(key, move)
	if !ok {
		return nil
	}
	d.added[key] = &node{key: key, branch: b, span: b.measure()}
	return d.added[key]
}
