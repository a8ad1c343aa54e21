package prover

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
)

// What this file gives lets a search above the prover choose among moves as the prover does.

// candidatesOf rates the root's moves by what the table holds now, looking one ply into those that it lacks.
func candidatesOf(ctx context.Context, w *worker, j *job) []enginepool.Candidate {
	defer w.report()
	root := w.start(ctx, j)
	moves := j.Moves
	if len(moves) == 0 && root.position.Outcome() == board.Ongoing {
		moves = root.position.Moves()
	}
	if len(moves) == 0 {
		return nil
	}
	root.shared = false
	w.history.Find(&root.historyKeys, w.situation(root))
	estimates := slices.Clone(w.evaluator.Evaluate(w.situation(root), moves, &root.historyKeys))
	candidates, values := make([]enginepool.Candidate, len(moves)), make(map[board.Move]value, len(moves))
	for i, m := range moves {
		next := w.descend(root, m)
		v := w.visit(next, thresholds{}, false)
		r := w.table.load(next.hash)
		values[m] = v
		candidates[i] = enginepool.Candidate{
			Move: m, Verdict: v.verdict(), Proof: j.asNodes(v.proof), Disproof: j.asNodes(v.disproof), Spent: proof.Nodes(r.work()),
			ProofNumber: proof.Number(min(v.proof, mostEffort)), DisproofNumber: proof.Number(min(v.disproof, mostEffort)),
			Prior: proof.Number(estimates[i].Penalty), Outlook: r.outlook().unpacked(),
		}
		if v.isWon() {
			candidates[i].Plies = v.plies + 1
		} else if v.isOpen() && estimates[i].Plies > 1 {
			// A net that has not learned lengths says 1.
			candidates[i].Plies = board.Plies(estimates[i].Plies + 0.5)
		}
	}
	var favour map[board.Move]proof.Nodes
	if root.position.Turn() == j.Winner {
		favour = workInContention(candidates)
	}
	slices.SortStableFunc(candidates, func(a, b enginepool.Candidate) int {
		first, second := values[a.Move], values[b.Move]
		if root.position.Turn() != j.Winner {
			first, second = second, first
		} else if first.isOpen() && second.isOpen() && favour[a.Move] != favour[b.Move] {
			return cmp.Compare(favour[b.Move], favour[a.Move])
		}
		return cmp.Or(cmp.Compare(first.proof, second.proof), cmp.Compare(first.plies, second.plies))
	})
	return candidates
}

// InContention is how many times dearer than the best a move of the winner may look, and still be judged by its work.
// The search works on a move until it looks as dear as the others, so their work tells those apart better than their numbers.
// A move that looks much dearer has its work from other questions, or has been given up.
const InContention = 4

// workInContention has the work of the winner's open moves that are in contention.
func workInContention(candidates []enginepool.Candidate) map[board.Move]proof.Nodes {
	open := slices.DeleteFunc(slices.Clone(candidates), func(c enginepool.Candidate) bool { return c.Verdict != enginepool.Open })
	searched := make([]Searched, len(open))
	for i, c := range open {
		searched[i] = Searched{Prior: c.Prior, Work: c.Spent, Outlook: c.Outlook}
	}
	ranks, best := Penalties(true, searched), proof.Number(endless)
	for i, c := range open {
		ranks[i] *= c.ProofNumber
		best = min(best, ranks[i])
	}
	work := map[board.Move]proof.Nodes{}
	for i, c := range open {
		if ranks[i] < InContention*best {
			work[c.Move] = c.Spent
		}
	}
	return work
}

// LeastProofNumber is that of a position that has taken so many nodes and is still open.
func LeastProofNumber(spent proof.Nodes) proof.Number { return proof.Number(nnue.EffortOf(spent)) }

// asNodes takes the lift off an effort, and caps it low enough that callers can add many up.
func (j *job) asNodes(e effort) proof.Nodes {
	return min(max(e.Nodes()>>int(nnue.Lift(j.Position.Variant())), 1), 1<<52) * proof.Nodes(min(e, 1))
}

// A Searched is an open move with the work that it has had.
type Searched struct {
	Prior   proof.Number
	Work    proof.Nodes
	Outlook proof.Outlook
}

// Penalties are the factors by which some rival moves count as dearer.
func Penalties(winnerMoves bool, moves []Searched) []proof.Number {
	f := frame{edges: make([]edge, len(moves))}
	for i, m := range moves {
		f.edges[i] = edge{value: value{proof: 1, disproof: 1}, penalty: effort(m.Prior), prior: effort(m.Prior), work: narrow(effort(m.Work)), outlook: pack(m.Outlook)}
	}
	f.weighOutlooks(winnerMoves)
	penalties := make([]proof.Number, len(moves))
	for i := range f.edges {
		penalties[i] = proof.Number(f.edges[i].penalty)
	}
	return penalties
}
