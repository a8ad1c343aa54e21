package repertoire

import "lastpiece/board"

// Swap plays another move in a position if that saves positions within the limits, and returns how many. Positions
// that the repertoire lacks take their moves from the source. It gives up once it has added limit of them.
func (r *Repertoire) Swap(key board.Key, move board.Move, source Source, limit int) (saved int) {
	n := r.nodes[key]
	if n == nil || n.move == move {
		return 0
	}
	d := r.newDraft(source, limit)
	swapped, ok := d.attack(new(key.Position()), move)
	if !ok || swapped.reaches(n, map[*node]bool{}) {
		return 0
	}
	for _, added := range d.added {
		if added.dtz > mostDTZ {
			return 0
		}
	}
	old := n.branch
	if saved = n.exchange(swapped); saved <= 0 {
		n.exchange(old)
		return 0
	}
	if !r.remeasure(n) {
		n.exchange(old)
		r.remeasure(n)
		return 0
	}
	r.drop(&old)
	r.adopt(n, d)
	return saved
}

// mostDTZ is safe below the root, where a run of reversible moves meets its first node at clock 0 or 1.
const mostDTZ = board.ClockLimit - 1

// exchange gives a node another branch, and returns how many nodes fewer are in use.
func (n *node) exchange(b branch) (saved int) {
	added := b.hold()
	freed := n.release()
	n.branch = b
	return freed - added
}

// reaches reports whether a branch leads back to a node. Only reversible moves can.
func (b *branch) reaches(target *node, seen map[*node]bool) bool {
	for _, l := range b.links {
		if !l.reversible || seen[l.node] {
			continue
		}
		seen[l.node] = true
		if l.node == target || l.reaches(target, seen) {
			return true
		}
	}
	return false
}

// remeasure carries a node's new span to its ancestors, and reports whether none grew past its limit.
func (r *Repertoire) remeasure(changed *node) bool {
	fits := true
	for pending := []*node{changed}; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		now := n.measure()
		if n.uses == 0 || now == n.span {
			continue
		}
		limit := mostDTZ
		if n == r.top {
			limit = r.mostDTZ
		}
		fits = fits && now.dtz <= max(limit, n.dtz) && now.plies <= max(r.mostPlies, n.plies)
		n.span = now
		pending = append(pending, n.parents...)
	}
	return fits
}

// drop forgets the nodes that only a released branch used.
func (r *Repertoire) drop(b *branch) {
	for _, l := range b.links {
		if l.uses == 0 && r.nodes[l.key] == l.node {
			delete(r.nodes, l.key)
			r.drop(&l.branch)
		}
	}
}

// adopt takes in the draft that a node's branch now uses.
func (r *Repertoire) adopt(n *node, d *draft) {
	n.introduce()
	for key, added := range d.added {
		r.nodes[key] = added
		added.introduce()
	}
}

func (n *node) introduce() {
	for _, l := range n.links {
		l.parents = append(l.parents, n)
	}
}
