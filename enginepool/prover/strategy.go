package prover

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
)

// A reader walks a won position's proof out of the table, one move a position.
// What the table has forgotten it proves again, within the length that the position above it promised.
type reader struct {
	*worker
	question *job
	// search proves a position again.
	search func(enginepool.Question) result

	lengths map[board.Hash]length
	chosen  []chosenMove
	// highestClock holds the highest clock of each position whose first move turned out unsafe on another line.
	highestClock map[board.Hash]board.Plies
	// leastAllowed holds the least length left to each position whose first win turned out too long on another line.
	leastAllowed map[board.Hash]board.Plies
	// revised says that a move changed after lines through it had been measured.
	revised bool
	moves   []board.Move
}

// A length is the true plies and DTZ from a position on.
type length struct{ plies, dtz board.Plies }

type chosenMove struct {
	key  board.Key
	hash board.Hash
	move board.Move
}

// readStrategy gives a strategy and its length, or nil if it was cancelled or the proof does not come together.
func readStrategy(ctx context.Context, w *worker, j *job, root result) (proof.Strategy, board.Plies) {
	const maxPasses = 16
	r := reader{worker: w, question: j, highestClock: map[board.Hash]board.Plies{}, leastAllowed: map[board.Hash]board.Plies{}}
	r.search = func(question enginepool.Question) result {
		again := w.newJob(question)
		again.recovers = true
		if question.Within > 0 {
			// The win may be one that a search which drops lines would miss.
			again.doubt = w.repetitionDoubt()
		}
		defer func() { j.nodes.Add(again.nodes.Load()) }()
		return w.settle(ctx, again)
	}
	for range maxPasses {
		r.lengths, r.chosen, r.revised = map[board.Hash]length{}, r.chosen[:0], false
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

func (r *reader) strategy() proof.Strategy {
	strategy := make(proof.Strategy, len(r.chosen))
	for _, p := range r.chosen {
		strategy[p.key] = p.move
	}
	return strategy
}

// handOver lets go of the chosen moves from first on, which prove a position, if it is time and the question's owner keeps them.
func (r *reader) handOver(p *board.Position, first int) {
	// A smaller part would cost more to hand over than it frees.
	const leastShare = 16
	parts := &r.question.Parts
	if parts.Size == 0 || len(r.chosen) < parts.Size || (len(r.chosen)-first)*leastShare < parts.Size || r.revised || *p == r.question.Position {
		return
	}
	if !parts.Keep(*p, r.strategy()) {
		// The whole strategy will be refused for the same reason, and once is enough.
		parts.Size = 0
		return
	}
	for _, kept := range r.chosen[first:] {
		delete(r.lengths, kept.hash)
	}
	r.chosen = r.chosen[:first]
}

// walk measures the proof below a position. The table promises a win within promised plies, and the question allows one
// within allowed plies. The winner's move is given only at the root.
func (r *reader) walk(p *board.Position, promised, allowed board.Plies, move board.Move) (length, bool) {
	first := len(r.moves)
	r.moves = p.AppendMoves(r.moves)
	defer func() { r.moves = r.moves[:first] }()
	count, winnerMoves := len(r.moves)-first, p.Turn() == r.question.Winner
	switch {
	case count == 0:
		return length{}, p.OutcomeWithoutMoves() == board.WinFor(r.question.Winner)
	case p.Clock() >= board.ClockLimit || allowed <= 0 || r.cancelled() != nil:
		return length{}, false
	}
	// A strategy may stop only at the winner's turn: a defence can lead into a table that is missing.
	if winnerMoves && move == board.NoMove && p.Occupied().Count() <= r.tablePieces {
		if v, ok := r.probe(p, allowed); ok {
			return length{v.plies, v.clock}, v.isWon()
		}
	}
	if winnerMoves {
		return r.walkAttack(p, r.moves[first:], promised, allowed, move)
	}
	var longest length
	for i := range count {
		below, ok := r.walkMove(p, r.moves[first+i], promised, allowed)
		if !ok {
			return length{}, false
		}
		longest = length{max(longest.plies, below.plies), max(longest.dtz, below.dtz)}
	}
	return longest, true
}

func (r *reader) walkMove(p *board.Position, m board.Move, promised, allowed board.Plies) (length, bool) {
	next := p.After(m)
	below, ok := r.walk(&next, promised-1, shorter(allowed), board.NoMove)
	if next.Clock() == 0 {
		below.dtz = 0
	}
	return length{below.plies + 1, below.dtz + 1}, ok
}

func (r *reader) walkAttack(p *board.Position, legal []board.Move, promised, allowed board.Plies, move board.Move) (length, bool) {
	hash := p.Hash() ^ r.question.salt
	earlier, seen := r.lengths[hash]
	if seen && earlier.plies <= allowed && p.Clock()+earlier.dtz <= board.ClockLimit {
		return earlier, true
	}
	if seen {
		// The next pass must meet both lines' needs at once, or it would go the same way.
		r.revised = true
		if earlier.plies > allowed {
			r.leastAllowed[hash] = allowed
		}
		if p.Clock()+earlier.dtz > board.ClockLimit {
			r.highestClock[hash] = max(r.highestClock[hash], p.Clock())
		}
	}
	if least, tightened := r.leastAllowed[hash]; tightened {
		allowed = min(allowed, least)
		promised = min(promised, allowed)
	}
	at := p.WithClock(max(p.Clock(), r.highestClock[hash]))
	if move == board.NoMove {
		win, known, ok := r.findWin(&at, legal, hash, promised, allowed)
		if !ok || known {
			s := length{win.Plies, win.DTZ}
			r.lengths[hash] = s
			return s, ok
		}
		move, promised = win.Move, win.Plies
	}
	first := len(r.chosen)
	s, ok := r.walkMove(&at, move, promised, allowed)
	if inner, again := r.lengths[hash]; again && (!seen || inner != earlier) {
		// The line came back here and then got out, so that later move is the better one.
		return inner, ok
	}
	r.lengths[hash] = s
	r.chosen = append(r.chosen, chosenMove{p.Key(), hash, move})
	if ok {
		r.handOver(&at, first)
	}
	return s, ok
}

// findWin picks the winner's move. Known says that it is a proven fact, below which the strategy need not go.
func (r *reader) findWin(p *board.Position, legal []board.Move, hash board.Hash, promised, allowed board.Plies) (win proof.Win, known, ok bool) {
	record := r.table.load(hash)
	held, ok := record.settles(p.Clock(), promised, certain)
	ok = ok && held.isWon() && slices.Contains(legal, record.winMove())
	// Half of all wins end with the next move, and a look-up would cost more than replaying one.
	const endsAtOnce = 2
	if facts := r.question.Known; facts != nil && (!ok || held.plies > endsAtOnce) {
		if fact, found := facts.ProvenWin(p); found && fact.Plies <= allowed && (fact.Plies <= held.plies || !ok && fact.Plies <= promised) {
			return fact, true, true
		}
	}
	if ok {
		return proof.Win{Move: record.winMove(), Plies: held.plies}, false, true
	}
	legal, _ = viable(p, legal)
	if len(legal) == 1 {
		// The inside of a forced line has no record.
		return proof.Win{Move: legal[0], Plies: promised}, false, true
	}
	for _, within := range [2]board.Plies{max(1, promised), allowed % anyLength} {
		// Naming every move keeps the search from answering with a stored value, which has no move to go with it.
		question := enginepool.Question{Position: *p, Winner: p.Turn(), Within: within, Moves: legal, Known: r.question.Known}
		if found := r.search(question); found.isWon() {
			return proof.Win{Move: found.move, Plies: found.plies}, false, true
		}
	}
	return proof.Win{}, false, false
}
