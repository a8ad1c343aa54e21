// Package prover searches for wins with depth-first proof-number search (df-pn), guided by a learned net.
//
// It knows repetition and the 50-move rule: a win never rests on a repetition and carries its DTZ, and a loss carries
// the clock from which it holds and whether it is certain. It trusts 64-bit hashes, so its strategies must be replayed.
package prover

import (
	"context"
	"sync"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
	"lastpiece/internal/grace"
)

// Config sets a Prover up.
type Config struct {
	// Memory is the most that the table may take. Pages are touched only as the table fills. Zero means 1 GiB.
	Memory enginepool.Bytes
	// Endgames, when set, settles positions with few pieces.
	Endgames enginepool.Endgames
	// Net, when set, replaces the built-in net of its variant.
	Net *nnue.Net
	// NewEvaluator, when set, gives each thread its evaluator in place of the net.
	NewEvaluator func() Evaluator
}

// An Evaluator gives the first estimates of a position's moves, as nnue.Evaluator does.
type Evaluator interface {
	Evaluate(s nnue.Situation, moves []board.Move, history *nnue.HistoryKeys) []nnue.Estimate
}

// A Prover is an enginepool.Analyst. Its questions share one table, so each gains from those before and beside it.
type Prover struct {
	table          *table
	endgames       enginepool.Endgames
	history        *nnue.History
	workersOnMoves *virtualLoss
	newEvaluator   func() Evaluator
	// idle is no sync.Pool, which would keep a closed prover in memory for two more collections.
	idle struct {
		sync.Mutex
		workers []*worker
	}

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
		config.NewEvaluator = func() Evaluator { return &nnue.Evaluator{Net: config.Net} }
	}
	t, err := newTable(config.Memory)
	if err != nil {
		return nil, err
	}
	return &Prover{
		table: t, endgames: config.Endgames, newEvaluator: config.NewEvaluator,
		history: new(nnue.History), workersOnMoves: new(virtualLoss),
	}, nil
}

func (p *Prover) takeWorker() *worker {
	p.idle.Lock()
	defer p.idle.Unlock()
	if last := len(p.idle.workers) - 1; last >= 0 {
		w := p.idle.workers[last]
		p.idle.workers = p.idle.workers[:last]
		return w
	}
	w := &worker{Prover: p, evaluator: p.newEvaluator()}
	w.recent.ring = make([]edge, 0, ringEdges+len(w.moves))
	return w
}

func (p *Prover) putBack(w *worker) {
	w.job = nil // it may hold much that the question's owner has let go of
	p.idle.Lock()
	defer p.idle.Unlock()
	p.idle.workers = append(p.idle.workers, w)
}

// Close frees the table. No question may be running, and none may follow.
func (p *Prover) Close() error { return p.table.close() }

// Nodes is the number of positions visited for all questions so far.
func (p *Prover) Nodes() proof.Nodes { return proof.Nodes(p.totalNodes.Load()) }

// Analyse answers a question. It returns within a few milliseconds of ctx being done, or half a second if it has
// polished a win.
func (p *Prover) Analyse(ctx context.Context, question enginepool.Question) (enginepool.Answer, error) {
	if err := checkQuestion(&question); err != nil {
		return enginepool.Answer{}, err
	}
	w := p.takeWorker()
	defer p.putBack(w)

	j := p.newJob(question)
	r, polished := findResult(ctx, w, j)
	if polished {
		var release func()
		ctx, release = grace.After(ctx, readOutGrace)
		defer release()
	}
	answer := enginepool.Answer{Verdict: r.verdict(), AtAnyClock: r.verdict() == enginepool.NoWin && r.clock == 0}
	answer.Outlook = outlook(j.outlookSum.Load()) / outlook(max(j.nodes.Load(), 1))
	if !question.SkipCandidates {
		answer.Candidates = candidatesOf(ctx, w, j)
	}
	if r.isWon() {
		answer.Strategy, answer.Plies = readStrategy(ctx, w, j, r)
		if answer.Strategy == nil {
			answer.Verdict = enginepool.Open
		}
	}
	answer.Nodes = proof.Nodes(j.nodes.Load())
	return answer, nil
}

// Settle is Analyse without the strategy and the candidates, for measuring and training.
func (p *Prover) Settle(ctx context.Context, question enginepool.Question) (enginepool.Answer, error) {
	if err := checkQuestion(&question); err != nil {
		return enginepool.Answer{}, err
	}
	w := p.takeWorker()
	defer p.putBack(w)

	j := p.newJob(question)
	r, _ := findResult(ctx, w, j)
	answer := enginepool.Answer{Verdict: r.verdict(), Nodes: proof.Nodes(j.nodes.Load())}
	if r.isWon() {
		answer.Plies = r.plies
	}
	return answer, nil
}

func saltOf(winner board.Color) board.Hash { return board.Hash(winner) * 0x9e3779b97f4a7c15 }

func (p *Prover) newJob(question enginepool.Question) *job {
	j := &job{Question: question, virtualLoss: p.workersOnMoves, salt: saltOf(question.Winner)}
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
	return firstRepetition + doubt(p.forgotten.Load()%uint32(doubtBits-firstRepetition))
}
