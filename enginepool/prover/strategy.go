package prover

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// A reader walks a won position's proof out of the table, one move a position.
// What the table has forgotten it proves again, within the length that the position above it promised.
type reader struct {
	*worker
	question *job
	// search proves a position again.
	search func(enginepool.Question) result

	steps map[board.Hash]step
	picks []pick
	// floors holds the highest clock of each position whose first pick turned out unsafe on another line.
	floors map[board.Hash]board.Plies
	// revised says that a pick changed after lines through it had been measured.
	revised bool
	moves   []board.Move
}

// A step is the true length and quiet from a position on.
type step struct{ plies, quiet board.Plies }

type pick struct {
	key  board.Key
	hash board.Hash
	move board.Move
}

// readStrategy gives a strategy and its length, or nil if it was cancelled or the proof does not come together.
func (w *worker) readStrategy(ctx context.Context, j *job, root result) (enginepool.Strategy, board.Plies) {
	const maxPasses = 16
	r := reader{worker: w, question: j, floors: map[board.Hash]board.Plies{}}
	r.search = func(question enginepool.Question) result {
		again := w.newJob(question)
		if question.Within > 0 {
			// The win may be one that a search which drops lines would miss.
			again.doubt = w.repetitionDoubt()
		}
		defer func() { j.nodes.Add(again.nodes.Load()) }()
		return w.settle(ctx, again)
	}
	for range maxPasses {
		r.steps, r.picks, r.revised = map[board.Hash]step{}, r.picks[:0], false
		whole, ok := r.walk(&j.Position, root.plies, j.left(), root.move)
		if !ok {
			break
		}
		if !r.revised {
			return r.strategy(), whole.plies
		}
	}
	return nil, 0
}

func (r *reader) strategy() enginepool.Strategy {
	strategy := make(enginepool.Strategy, len(r.picks))
	for _, p := range r.picks {
		strategy[p.key] = p.move
	}
	return strategy
}

// handOver lets go of the picks from first on, which prove a position, if it is time and the question's owner keeps them.
func (r *reader) handOver(p *board.Position, first int) {
	// A smaller part would cost more to hand over than it frees.
	const leastShare = 16
	parts := &r.question.Parts
	if parts.Size == 0 || len(r.picks) < parts.Size || (len(r.picks)-first)*leastShare < parts.Size || r.revised || *p == r.question.Position {
		return
	}
	if !parts.Keep(*p, r.strategy()) {
		// The whole strategy will be refused for the same reason, and once is enough.
		parts.Size = 0
		return
	}
	for _, kept := range r.picks[first:] {
		delete(r.steps, kept.hash)
	}
	r.picks = r.picks[:first]
}

// walk measures the proof below a position. The table promises a win within promised plies, and the question allows one
// within allowed plies. The winner's move is given only at the root.
func (r *reader) walk(p *board.Position, promised, allowed board.Plies, move board.Move) (step, bool) {
	first := len(r.moves)
	r.moves = p.AppendMoves(r.moves)
	defer func() { r.moves = r.moves[:first] }()
	count, winnerMoves := len(r.moves)-first, p.Turn() == r.question.Winner
	switch {
	case count == 0:
		return step{}, p.OutcomeWithoutMoves() == board.WinFor(r.question.Winner)
	case p.Clock() >= board.ClockLimit || allowed <= 0 || r.cancelled() != nil:
		return step{}, false
	}
	// A strategy may stop only at the winner's turn: a defence can lead into a table that is missing.
	if winnerMoves && move == board.NoMove && p.Occupied().Count() <= r.tablePieces {
		if v, ok := r.probe(p, allowed); ok {
			return step{v.plies, v.clock}, v.isWon()
		}
	}
	if winnerMoves {
		return r.walkAttack(p, r.moves[first:], promised, allowed, move)
	}
	var longest step
	for i := range count {
		below, ok := r.walkMove(p, r.moves[first+i], promised, allowed)
		if !ok {
			return step{}, false
		}
		longest = step{max(longest.plies, below.plies), max(longest.quiet, below.quiet)}
	}
	return longest, true
}

func (r *reader) walkMove(p *board.Position, m board.Move, promised, allowed board.Plies) (step, bool) {
	next := p.After(m)
	below, ok := r.walk(&next, promised-1, shorter(allowed), board.NoMove)
	if next.Clock() == 0 {
		below.quiet = 0
	}
	return step{below.plies + 1, below.quiet + 1}, ok
}

func (r *reader) walkAttack(p *board.Position, legal []board.Move, promised, allowed board.Plies, move board.Move) (step, bool) {
	hash := p.Hash() ^ r.question.salt
	earlier, seen := r.steps[hash]
	if seen && earlier.plies <= allowed && p.Clock()+earlier.quiet <= board.ClockLimit {
		return earlier, true
	}
	if seen {
		r.revised = true
		if p.Clock()+earlier.quiet > board.ClockLimit {
			r.floors[hash] = max(r.floors[hash], p.Clock())
		}
	}
	at := p.WithClock(max(p.Clock(), r.floors[hash]))
	if move == board.NoMove {
		win, known, ok := r.findWin(&at, legal, hash, promised, allowed)
		if !ok || known {
			s := step{win.Plies, win.Quiet}
			r.steps[hash] = s
			return s, ok
		}
		move, promised = win.Move, win.Plies
	}
	first := len(r.picks)
	s, ok := r.walkMove(&at, move, promised, allowed)
	if inner, again := r.steps[hash]; again && (!seen || inner != earlier) {
		// The line came back here and then got out, so that later pick is the better one.
		return inner, ok
	}
	r.steps[hash] = s
	if r.picks = append(r.picks, pick{p.Key(), hash, move}); ok {
		r.handOver(&at, first)
	}
	return s, ok
}

// findWin picks the winner's move. Known says that it is a proven fact, below which the strategy need not go.
func (r *reader) findWin(p *board.Position, legal []board.Move, hash board.Hash, promised, allowed board.Plies) (win enginepool.Win, known, ok bool) {
	record := r.table.load(hash)
	held, ok := record.settles(p.Clock(), promised, certain)
	ok = ok && held.isWon() && slices.Contains(legal, record.winMove())
	if facts := r.question.Known; facts != nil {
		if fact, found := facts.ProvenWin(p); found && fact.Plies <= allowed && (fact.Plies <= held.plies || !ok && fact.Plies <= promised) {
			return fact, true, true
		}
	}
	if ok {
		return enginepool.Win{Move: record.winMove(), Plies: held.plies}, false, true
	}
	if legal, _ = viable(p, legal); len(legal) == 1 {
		// The inside of a forced line has no record.
		return enginepool.Win{Move: legal[0], Plies: promised}, false, true
	}
	for _, within := range [2]board.Plies{max(1, promised), allowed % anyLength} {
		// Naming every move keeps the search from answering with a stored value, which has no move to go with it.
		question := enginepool.Question{Position: *p, Winner: p.Turn(), Within: within, Moves: legal, Known: r.question.Known}
		if found := r.search(question); found.isWon() {
			return enginepool.Win{Move: found.move, Plies: found.plies}, false, true
		}
	}
	return enginepool.Win{}, false, false
}
