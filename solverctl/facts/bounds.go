package facts

import (
	"maps"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
)

// FetchBounds reads the bounds of many positions at once.
func (l *Ledger) FetchBounds(keys []board.Key) {
	for _, bound := range l.Tx.Bounds().BoundsAt(MarkRead(l.bounds, keys)...) {
		l.bounds[bound.Position] = append(l.bounds[bound.Position], bound)
	}
}

// BoundAt is a length below which the winner has no win, from what is known of this position alone.
// It is db.Never if there is no win at all. Either side may be to move.
func (l *Ledger) BoundAt(position *board.Position, winner board.Color) board.Plies {
	if _, won, over := TerminalGate(position, winner); won {
		return 0
	} else if over {
		return db.Never
	}
	if ending := l.Probe(position); ending.Result != enginepool.EndingUnknown {
		if position.Turn() == winner && ending.Result == enginepool.EndingWin || position.Turn() != winner && ending.Result == enginepool.EndingLoss {
			return ending.Plies
		}
		return db.Never
	}
	key := position.Key()
	if position.Turn() != winner {
		// The clock can only turn the other side's win into a draw, which is no win for this side either.
		if _, lost := l.WinsOf(key).Best(proof.Proven, 0); lost {
			return db.Never
		}
	}
	l.FetchBounds([]board.Key{key})
	atLeast := board.Plies(1)
	for _, bound := range l.bounds[key] {
		if bound.Winner == winner && bound.Clock <= position.Clock() {
			atLeast = max(atLeast, bound.AtLeast)
		}
	}
	// In antichess a game is won on the winner's turn, and in atomic by the winner's move.
	even := (position.Variant() == board.Antichess) == (position.Turn() == winner)
	if atLeast != db.Never && (atLeast%2 == 0) != even {
		atLeast++
	}
	return atLeast
}

// AtLeast is BoundAt, raised by the bounds one move further on: the best of the winner's, or the worst of the defender's.
func (l *Ledger) AtLeast(position *board.Position, winner board.Color) board.Plies {
	own := l.BoundAt(position, winner)
	if own == 0 || own == db.Never {
		return own
	}
	next := board.Successors(position)
	keys := board.KeysOf(next)
	l.Fetch(keys)
	l.FetchBounds(keys)
	below := make([]board.Plies, len(next))
	for i := range next {
		below[i] = l.BoundAt(&next[i], winner)
	}
	if position.Turn() == winner {
		return max(own, oneLonger(slices.Min(below)))
	}
	return max(own, oneLonger(slices.Max(below)))
}

func oneLonger(bound board.Plies) board.Plies { return min(bound, db.Never-1) + 1 }

// addBound stores a bound that an exhaustive search without history has shown, or that follows from such bounds,
// and withdraws the claims that it disproves.
func (l *Ledger) addBound(bound db.Bound) {
	fresh := bound.Position.Position()
	position := fresh.WithClock(bound.Clock)
	if bound.AtLeast <= l.BoundAt(&position, bound.Winner) {
		return
	}
	if win, won := l.WinAt(&position, bound.Winner, proof.Proven); won && win.Plies < bound.AtLeast {
		// A proof has been replayed, and a bound cannot be.
		return
	}
	l.Tx.Bounds().PutBound(bound)
	delete(l.bounds, bound.Position)
	if position.Turn() == bound.Winner {
		l.WithdrawDisproved(bound.Position)
	}
}

// AddVerdicts stores the bounds that an answer of the prover shows: the question's own, and those of its moves.
func (l *Ledger) AddVerdicts(question enginepool.Question, answer enginepool.Answer) {
	limit := db.Never
	if question.Within > 0 {
		limit = question.Within + 1
	}
	for _, candidate := range answer.Candidates {
		if next := question.Position.After(candidate.Move); candidate.Verdict == enginepool.NoWin {
			bound := db.Bound{Position: next.Key(), Winner: question.Winner, Clock: next.Clock(), AtLeast: db.Never}
			if limit != db.Never {
				bound.AtLeast = limit - 1
			}
			l.addBound(bound)
		}
	}
	if answer.Verdict == enginepool.NoWin && len(question.Moves) == 0 {
		bound := db.Bound{Position: question.Position.Key(), Winner: question.Winner, Clock: question.Position.Clock(), AtLeast: limit}
		if answer.AtAnyClock {
			bound.Clock = 0
		}
		l.addBound(bound)
	}
	if question.Position.Turn() == question.Winner {
		l.WithdrawDisproved(question.Position.Key())
	}
}

// RaiseBound stores what AtLeast finds, so that the position's parents can build on it, and returns it.
func (l *Ledger) RaiseBound(position *board.Position, winner board.Color) board.Plies {
	atLeast := l.AtLeast(position, winner)
	l.addBound(db.Bound{Position: position.Key(), Winner: winner, Clock: position.Clock(), AtLeast: atLeast, Derived: true})
	return atLeast
}

// dropContradictions removes what the new proven wins show to be wrong: bounds above them, and the loser's claims.
func (l *Ledger) dropContradictions() {
	changed := slices.AppendSeq(make([]board.Key, 0, len(l.changed)), maps.Keys(l.changed))
	for _, bound := range l.Tx.Bounds().BoundsAt(changed...) {
		position := bound.Position.Position()
		win, won := l.cache[bound.Position].Best(proof.Proven, bound.Clock)
		if won && position.Turn() == bound.Winner && win.Plies < bound.AtLeast {
			l.Tx.Bounds().DeleteWrongBound(bound)
			clear(l.bounds)
		}
	}
	if len(changed) == 0 || !l.HasUnproven() {
		return
	}
	var lost []board.Key
	for _, key := range changed {
		if win, won := l.cache[key].Best(proof.Proven, 0); won {
			position := key.Position()
			position.Play(win.Move)
			lost = append(lost, position.Key())
		}
	}
	l.Fetch(lost)
	for _, key := range lost {
		l.Withdraw(key, func(proof.Win) bool { return true })
	}
}
