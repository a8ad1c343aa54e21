package prover

import (
	"context"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
)

// A Finding is what the rules or the table say of a position that searches have met.
type Finding struct {
	Spent proof.Nodes
	// Left is what still seems needed. Its Proof is 0 for a win, and its Disproof for a loss.
	Left nnue.Cost
	// Plies is the length of a win.
	Plies board.Plies
}

// Spent is the nodes that searches have spent on a position, if the table still knows.
func (p *Prover) Spent(position *board.Position, winner board.Color) proof.Nodes {
	r := p.table.load(position.Hash() ^ saltOf(winner))
	return proof.Nodes(r.work())
}

// Findings gives found the finding after each of the moves that has one.
func (p *Prover) Findings(s nnue.Situation, moves []board.Move, found func(index int, after Finding)) {
	w := p.takeWorker()
	defer p.putBack(w)
	root := w.start(context.Background(), p.newJob(enginepool.Question{Position: *s.Position, Winner: s.Winner, Within: s.Left % anyLength}))
	for i, m := range moves {
		f := w.descend(root, m)
		v, ok := w.judge(f, f.position.CountMoves())
		r := p.table.load(f.hash)
		if !ok {
			v, ok = r.settles(f.position.Clock(), f.left, w.doubt)
		}
		if !ok {
			v, ok = r.estimate(f.left)
		}
		if ok {
			found(i, Finding{proof.Nodes(r.work()), nnue.Cost{Proof: v.proof, Disproof: v.disproof}, v.plies})
		}
	}
}
