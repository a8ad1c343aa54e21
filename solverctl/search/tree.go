package search

import (
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/facts"
)

// A node is the work on one open position within one length, whatever line leads to it. Either side may be to move.
type node struct {
	db.Work
	key nodeKey

	// The rest lasts only while the node is in memory, and costs a short search to find out again.

	// failed holds the winner's moves that lead nowhere, which may depend on the clock.
	failed map[attempt]status
	// linked is the last move whose edges were stored, and settled the last that was valued because its defences had closed.
	linked, settled board.Move
	// settling says that the value is on its way to the store.
	settling bool
	// deadEnds counts the searches that ran out of lines without a verdict.
	deadEnds int
	// whole marks a root that is left to the prover, because none of its moves led anywhere when split.
	whole bool
	// needsProof says that the claims below add up to a length that is disproved.
	needsProof, claimTested bool
	// followed says that the guide has had its turn here, and walked that it then got to the end of all its lines.
	guideAsked, followed, walked bool
	// stated is the length that the guide gives for its move, or zero.
	stated board.Plies
	// guidedCost is about what the proof by the guide's move takes, or zero if the guide does not tell.
	guidedCost proof.Nodes
	// searched says that the prover has had the position in this run.
	searched bool
	// consultation is the last question put to the engine, and candidates the prover's last word on the moves.
	consultation consultation
	candidates   []enginepool.Candidate
	// announced is the Effort at which a change of move was last logged.
	announced proof.Nodes
	// reported is what workers have said of the position and could not show.
	reported unconfirmed
}

// A nodeKey has a within of zero for a win of any length.
type nodeKey struct {
	position board.Key
	winner   board.Color
	within   board.Plies
}

type attempt struct {
	move  board.Move
	clock board.Plies
	// raises keeps a bound's attempts apart: it has to refute a move that shortening gives up for repeating.
	raises bool
}

// A tree is the open positions of a database, of which it keeps the latest in memory.
type tree struct {
	nodes map[nodeKey]*node
	// changed holds the nodes that the store has yet to hear of.
	changed map[*node]bool
}

// mostNodes take about 100 MB.
const mostNodes = 1 << 15

func newTree() *tree { return &tree{map[nodeKey]*node{}, map[*node]bool{}} }

// find gives the node of a step, from memory or from the store, or else a new one.
func (t *tree) find(tx *db.Tx, s *step) *node {
	key := s.nodeKey()
	if n := t.nodes[key]; n != nil {
		return n
	}
	n := &node{key: key}
	if key.within > 0 {
		n.Work = t.boundedWork(tx, key, s.goal.mends())
	} else if stored, found := tx.Search().Work(key.position, key.winner); found {
		n.Work = stored
	} else {
		n.Line, n.Solution = s.line(), s.goal.solution.ID
	}
	n.Winner = key.winner
	if n.Exhausted {
		n.deadEnds = mostDeadEnds
	}
	t.nodes[key] = n
	return n
}

// boundedWork may start from the work within a somewhat greater length: what failed there would fail here too, and its
// rivals need not be found again each time that the aim falls.
func (t *tree) boundedWork(tx *db.Tx, key nodeKey, inherits bool) db.Work {
	longest := key.within
	if inherits {
		longest += 2 + key.within/4
	}
	work, within := tx.Search().BoundedWork(key.position, key.within, longest)
	for looser := key; looser.within < within; {
		looser.within += 2
		if n := t.nodes[looser]; n != nil && looser.within <= min(within, longest) && n.Effort > 0 {
			work = n.Work
			work.Options = slices.Clone(work.Options)
			break
		}
	}
	return work
}

func (t *tree) touch(n *node) { t.changed[n] = true }

// takeChanges gives what stores the changed nodes as they are now.
func (t *tree) takeChanges(worthRating proof.Nodes) (writes []write) {
	for n := range t.changed {
		key, work := n.key, n.Work
		work.Options = slices.Clone(work.Options)
		if key.within == 0 {
			writes = append(writes, func(l *facts.Ledger) { l.Tx.Search().PutWork(work) })
			continue
		}
		if !work.Split && work.Own < worthRating {
			// Shortening makes many small searches, whose ratings would outweigh the facts.
			work.Options = slices.DeleteFunc(work.Options, func(o db.Option) bool { return o.Effort == 0 })
		}
		writes = append(writes, func(l *facts.Ledger) { l.Tx.Search().PutBoundedWork(key.position, key.within, work) })
	}
	clear(t.changed)
	return writes
}

// trim empties the memory once it is full, except for the nodes in use. No change may be on its way to the store.
func (t *tree) trim(running []*task) {
	if len(t.nodes) < mostNodes {
		return
	}
	clear(t.nodes)
	for n := range t.changed {
		t.nodes[n.key] = n
	}
	for _, job := range running {
		for s := range job.at.upwards() {
			t.nodes[s.key] = s.node
		}
	}
}

// forget drops the work on a settled position and below it, except below the moves that keep spares. It gives what
// drops it from the store. Of a very large tree the deepest part is left to the clean-up.
func (t *tree) forget(tx *db.Tx, top nodeKey, keep func(board.Key, board.Move) bool) write {
	const mostForgotten = 1 << 12
	seen := map[board.Key]bool{}
	keys := facts.MarkRead(seen, []board.Key{top.position})
	for i := 0; i < len(keys) && i < mostForgotten; i++ {
		key, position := nodeKey{keys[i], top.winner, 0}, keys[i].Position()
		var work db.Work
		if n := t.nodes[key]; n != nil {
			work = n.Work
			delete(t.nodes, key)
			delete(t.changed, n)
		} else {
			work, _ = tx.Search().Work(key.position, key.winner)
		}
		for _, option := range work.Options {
			if option.Effort > 0 && !option.Closed && position.IsLegal(option.Move) && !keep(key.position, option.Move) {
				keys = append(keys, facts.MarkRead(seen, []board.Key{new(position.After(option.Move)).Key()})...)
			}
		}
	}
	return func(l *facts.Ledger) {
		for _, key := range keys[:min(len(keys), mostForgotten)] {
			l.Tx.Search().DeleteWork(key, top.winner)
			l.Tx.Reviews().ReleaseReview(key, top.winner)
		}
	}
}
