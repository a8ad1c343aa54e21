// Package prover searches for wins with depth-first proof-number search (df-pn), guided by a learned guess.
//
// It knows repetition and the 50-move rule: a win never rests on a repetition and carries its quiet, and a loss carries
// the clock from which it holds and whether it is certain. It trusts 64-bit hashes, so its strategies must be replayed.
package prover

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover/internal/guess"
)

// Config sets a Prover up.
type Config struct {
	// Memory is the most that the table may take. Pages are touched only as the table fills. Zero means 1 GiB.
	Memory enginepool.Bytes
	// Endgames, when set, settles positions with few pieces.
	Endgames enginepool.Endgames
	// Course is for the command that trains the guess.
	Course *guess.Course
}

// A Prover is an enginepool.Analyst. Its questions share one table, so each gains from those before and beside it.
type Prover struct {
	table    *table
	endgames enginepool.Endgames
	memory   *guess.Memory
	crowd    *crowd
	course   *guess.Course
	workers  sync.Pool

	totalNodes atomic.Uint64
	// forgotten counts the times that beliefs which rest on repetitions were given up.
	forgotten atomic.Uint32
}

// New reserves the table. It fails only if the system refuses the memory.
func New(config Config) (*Prover, error) {
	if config.Memory == 0 {
		config.Memory = 1 << 30
	}
	t, err := newTable(config.Memory)
	if err != nil {
		return nil, err
	}
	p := &Prover{table: t, endgames: config.Endgames, memory: new(guess.Memory), crowd: new(crowd), course: config.Course}
	p.workers.New = func() any {
		w := &worker{Prover: p}
		w.recent.ring = make([]edge, 0, ringEdges+len(w.moves))
		return w
	}
	return p, nil
}

// Close frees the table. No question may be running, and none may follow.
func (p *Prover) Close() error { return p.table.close() }

// Nodes is the number of positions visited for all questions so far.
func (p *Prover) Nodes() enginepool.Nodes { return enginepool.Nodes(p.totalNodes.Load()) }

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
	if p.course != nil {
		w.finishLessons()
	}
	if r.isWon() {
		if answer.Strategy, answer.Plies = w.readStrategy(ctx, j, r); answer.Strategy == nil {
			answer.Verdict = enginepool.Open
		}
	}
	answer.Nodes = enginepool.Nodes(j.nodes.Load())
	return answer, nil
}

func (p *Prover) newJob(question enginepool.Question) *job {
	j := &job{Question: question, salt: board.Hash(question.Winner) * 0x9e3779b97f4a7c15}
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

// A result is the root's value, with the winner's move if the question named the moves to try.
type result struct {
	value
	move board.Move
}

// settle searches until the root is won or certainly lost, or the search must stop.
//
// A loss that rests on a repetition may be false, since the table hands it to lines that have no such repetition.
// So it is forgotten and searched again, and then once more with repetitions played out until the clock ends them.
func (w *worker) settle(ctx context.Context, j *job) result {
	for attempt := 0; ; attempt++ {
		r := w.searchTogether(ctx, j)
		if !r.isLost() || r.doubt < firstRepetition {
			return r
		}
		w.forgotten.Add(1)
		if j.doubt = w.repetitionDoubt(); attempt > 0 {
			j.beStrict()
		}
	}
}

// searchTogether runs the job on all its threads, until the first of them has an answer.
func (w *worker) searchTogether(ctx context.Context, j *job) result {
	j.over.Store(false)
	results := make([]result, max(1, j.Threads))
	var helpers sync.WaitGroup
	for i := 1; i < len(results); i++ {
		helpers.Go(func() {
			helper := w.workers.Get().(*worker)
			defer w.workers.Put(helper)
			results[i] = helper.searchRoot(ctx, j)
		})
	}
	results[0] = w.searchRoot(ctx, j)
	helpers.Wait()
	return slices.MinFunc(results, func(a, b result) int { return firmness(b.verdict()) - firmness(a.verdict()) })
}

func firmness(v enginepool.Verdict) int {
	return slices.Index([]enginepool.Verdict{enginepool.Open, enginepool.Unlikely, enginepool.NoWin, enginepool.Won}, v)
}
