// Package prover searches for wins with depth-first proof-number search (df-pn), guided by a learned net.
//
// It knows repetition and the 50-move rule: a win never rests on a repetition and carries its DTZ, and a loss carries
// the clock from which it holds and whether it is certain. It trusts 64-bit hashes, so its strategies must be replayed.
package prover

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
)

// Config sets a Prover up.
type Config struct {
	// Memory is the most that the table may take. Pages are touched only as the table fills. Zero means 1 GiB.
	Memory enginepool.Bytes
	// Endgames, when set, settles positions with few pieces.
	Endgames enginepool.Endgames
	// NewEvaluator, when set, gives each thread its evaluator in place of the built-in net.
	NewEvaluator func() Evaluator
}

// An Evaluator gives the first estimates of a position's moves, as nnue.Evaluator does.
type Evaluator interface {
	Evaluate(s nnue.Situation, moves []board.Move, history *nnue.HistoryKeys) []nnue.Cost
}

// A Prover is an enginepool.Analyst. Its questions share one table, so each gains from those before and beside it.
type Prover struct {
	table          *table
	endgames       enginepool.Endgames
	history        *nnue.History
	workersOnMoves *virtualLoss
	workers        sync.Pool

	totalNodes atomic.Uint64
	// forgotten counts the times that uncertain losses which rest on repetitions were given up.
	forgotten atomic.Uint32
}

// New reserves the table. It fails only if the system refuses the memory.
func New(config Config) (*Prover, error) {
	if config.Memory == 0 {
		config.Memory = 1 << 30
	}
	if config.NewEvaluator == nil {
		config.NewEvaluator = func() Evaluator { return new(nnue.Evaluator) }
	}
	t, err := newTable(config.Memory)
	if err != nil {
		return nil, err
	}
	p := &Prover{table: t, endgames: config.Endgames, history: new(nnue.History), workersOnMoves: new(virtualLoss)}
	p.workers.New = func() any {
		w := &worker{Prover: p, evaluator: config.NewEvaluator()}
		w.recent.ring = make([]edge, 0, ringEdges+len(w.moves))
		return w
	}
	return p, nil
}

// Close frees the table. No question may be running, and none may follow.
func (p *Prover) Close() error { return p.table.close() }

// Nodes is the number of positions visited for all questions so far.
func (p *Prover) Nodes() proof.Nodes { return proof.Nodes(p.totalNodes.Load()) }

// Analyse answers a question. It returns within a few milliseconds of ctx being done.
func (p *Prover) Analyse(ctx context.Context, question enginepool.Question) (enginepool.Answer, error) {
	if err := checkQuestion(&question); err != nil {
		return enginepool.Answer{}, err
	}
	w := p.workers.Get().(*worker)
	defer p.workers.Put(w)

	j := p.newJob(question)
	r := w.settle(ctx, j)
	answer := enginepool.Answer{Verdict: r.verdict(), AtAnyClock: r.verdict() == enginepool.NoWin && r.clock == 0}
	answer.Candidates = w.candidates(ctx, j)
	if r.isWon() {
		answer.Strategy, answer.Plies = readStrategy(ctx, w, j, r)
		if answer.Strategy == nil {
			answer.Verdict = enginepool.Open
		}
	}
	answer.Nodes = proof.Nodes(j.nodes.Load())
	return answer, nil
}

// Stored is what the rules or the table say of a position that searches have met: the nodes spent on it, and the cost
// that is left. It is not ok for a position that was never searched, or has been forgotten.
func (p *Prover) Stored(s nnue.Situation) (spent proof.Nodes, left nnue.Cost, ok bool) {
	w := p.workers.Get().(*worker)
	defer p.workers.Put(w)
	question := enginepool.Question{Position: *s.Position, Winner: s.Winner, Within: max(s.Left, 1) % anyLength}
	f := w.start(context.Background(), p.newJob(question))
	f.left = s.Left
	r := p.table.load(f.hash)
	v, ok := w.judge(f, f.position.CountMoves())
	if !ok {
		v, ok = r.settles(f.position.Clock(), f.left, w.doubt)
	}
	if !ok {
		v, ok = r.estimate(f.left)
	}
	return proof.Nodes(r.work()), nnue.Cost{Proof: v.proof, Disproof: v.disproof}, ok
}

func (p *Prover) newJob(question enginepool.Question) *job {
	j := &job{Question: question, virtualLoss: p.workersOnMoves, salt: board.Hash(question.Winner) * 0x9e3779b97f4a7c15}
	switch {
	case question.Within == 0:
		j.doubt, j.attackSlack = p.repetitionDoubt(), attackSlack
	case question.Exhaustive:
		j.beStrict()
	default:
		j.doubt, j.attackSlack = dropped, attackSlack
	}
	return j
}

func (p *Prover) repetitionDoubt() doubt {
	return firstRepetition + doubt(p.forgotten.Load()%uint32(math.MaxUint16-firstRepetition))
}
