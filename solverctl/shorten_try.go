package solverctl

import (
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/advice"
)

const (
	// nodesPerFact is what checking and storing a position costs, and nodesPerTry what planning a try does, in nodes.
	nodesPerFact = 30
	nodesPerTry  = 2000
	// advisedMoves is how many of the engine's moves get a search to themselves, with one part in advisedShare of the effort.
	advisedMoves = 2
	advisedShare = 4
)

// try makes an attempt, stores what it shows, and returns its cost.
func (t *trimming) try(ctx context.Context, a attempt, in lane) (db.Nodes, error) {
	t.showWork(a.line, [laneCount]string{"shortening", "bounding", "proving"}[in])
	if in == lowering && a.tally.spent == 0 {
		if adopted, err := t.transpose(ctx, a); adopted || err != nil {
			return nodesPerTry, err
		}
	}
	hasty := in == lowering && !a.tally.hasteFailed && a.isRoomy(t.target.Winner)
	question := enginepool.Question{
		Position: a.position, Winner: t.target.Winner, Within: a.Within, Exhaustive: a.Method == db.ShorterWin && !hasty, Moves: a.moves,
		Budget: enginepool.Nodes(t.budget(a, in)), Threads: t.options.Threads, Known: t.known,
	}
	if in == lowering {
		if spent, consulted, err := t.consult(ctx, a); consulted || err != nil {
			return spent, err
		}
		if len(a.tally.advised) > 0 && a.tally.advisedSpent*advisedShare < a.tally.spent {
			return t.tryAdvised(ctx, a, question)
		}
	}
	answer, cost, err := t.ask(ctx, a.line, question)
	if err != nil {
		return 0, err
	}
	a.tally.spent += db.Nodes(max(answer.Nodes, 1))
	a.tally.failed = max(a.tally.failed, a.tally.spent)
	if hasty && answer.Verdict == enginepool.Unlikely {
		a.tally.hasteFailed = true
	} else if answer.Verdict != enginepool.Open {
		a.tally.failed = db.Exhausted
	}
	if answer.Verdict == enginepool.Won {
		return cost, nil
	}
	return cost, t.write(lasting(ctx), func(l *ledger) error {
		l.addFailure(a, question, answer)
		if in == lowering && t.stride == 2 {
			t.reviewIfResisting(l, a)
		}
		return nil
	})
}

// isRoomy reports whether the length leaves time for many quiet moves. An exhaustive search can lose itself among them.
// With less room it finds wins as soon as one that drops lines, and does not miss the stalemates that end many.
func (a *attempt) isRoomy(winner board.Color) bool {
	const pliesAPiece = 5
	return a.Within >= pliesAPiece*board.Plies(a.position.Side(winner).Count())
}

// budget doubles a try's effort. It is no more than the lane has had, so that after a restart each lane gets a turn,
// and never so much that a decision waits long.
func (t *trimming) budget(a attempt, in lane) db.Nodes {
	longest := t.pace.slice * db.Nodes(t.options.Threads)
	return t.least() + min(2*a.tally.failed-a.tally.spent, t.spent[in], longest)
}

// ask puts a question to the prover, and saves a win.
func (t *trimming) ask(ctx context.Context, line board.Line, question enginepool.Question) (_ enginepool.Answer, cost db.Nodes, _ error) {
	question.Parts = enginepool.Parts{Size: t.pace.part, Keep: func(position board.Position, part enginepool.Strategy) bool {
		// A failure comes again with the whole strategy, and is dealt with there.
		proof, _ := t.save(ctx, board.Line{Start: position}, part)
		if proof != nil {
			cost += nodesPerFact * db.Nodes(proof.Stored)
		}
		return proof != nil
	}}
	answer, err := t.prover.Analyse(ctx, question)
	cost += db.Nodes(answer.Nodes) + db.Nodes(nodesPerTry+nodesPerFact*len(answer.Strategy))
	if err == nil && answer.Verdict == enginepool.Won {
		_, err = t.save(ctx, line, answer.Strategy)
	}
	return answer, cost, err
}

// addFailure stores the effort of a try that found no win, and any bounds, which it backs up the line.
func (l *ledger) addFailure(a attempt, question enginepool.Question, answer enginepool.Answer) {
	if answer.Verdict != enginepool.NoWin {
		// A NoWin may hold at this clock only, which its bound says and a try cannot.
		l.tx.PutTry(a.Try, a.tally.failed)
	} else if a.position.Turn() == question.Winner {
		// The table may have forgotten what the verdict says of each move.
		for i := range answer.Candidates {
			answer.Candidates[i].Verdict = enginepool.NoWin
		}
	}
	l.addVerdicts(question, answer)
	for _, position := range slices.Backward(positionsOn(a.line)) {
		own := l.boundAt(&position, question.Winner)
		if l.raiseBound(&position, question.Winner) == own && position != a.position {
			return
		}
	}
}

// transpose looks for a move after which every defence leads to a short enough win that is already proven.
func (t *trimming) transpose(ctx context.Context, a attempt) (adopted bool, err error) {
	if a.position.Turn() != t.target.Winner {
		return false, nil
	}
	for _, move := range a.position.Moves() {
		if !t.known.answersAll(a.position.After(move), t.target.Winner, a.Within-1) {
			continue
		}
		err = t.write(lasting(ctx), func(l *ledger) error {
			l.backUpLine(a.line.Then(move), t.target.Winner)
			win, won := l.winAt(&a.position, t.target.Winner, db.Proven)
			adopted = won && win.Plies <= a.Within
			return nil
		})
		if adopted || err != nil {
			break
		}
	}
	return adopted, err
}

// consult asks the engine for candidates, once, where the prover has failed for long enough.
func (t *trimming) consult(ctx context.Context, a attempt) (spent db.Nodes, consulted bool, err error) {
	hasChoice := a.position.Turn() == t.target.Winner && a.position.CountMoves() > advisedMoves
	if a.tally.consulted || !hasChoice || !t.adviser.Worthwhile(a.position.Variant(), enginepool.Nodes(a.tally.spent/advisedShare)) {
		return 0, false, nil
	}
	t.showWork(a.line, consulting.String())
	a.tally.consulted = true
	given, err := t.adviser.Advise(ctx, advice.Question{Line: a.line, Threads: t.options.Threads})
	if errors.Is(err, uci.ErrNoEngine) || ctx.Err() != nil {
		err = nil
	}
	for _, candidate := range given.Candidates {
		if len(a.tally.advised) < advisedMoves && (a.moves == nil || slices.Contains(a.moves, candidate.Move)) {
			a.tally.advised = append(a.tally.advised, candidate.Move)
		}
	}
	t.show(func(p *Progress) { p.Nodes += given.Spent })
	return db.Nodes(given.Spent), true, err
}

// tryAdvised searches the engine's moves alone. Its failure says nothing of the position.
func (t *trimming) tryAdvised(ctx context.Context, a attempt, question enginepool.Question) (db.Nodes, error) {
	question.Moves, question.Budget = a.tally.advised, question.Budget/2+1
	answer, cost, err := t.ask(ctx, a.line, question)
	if a.tally.advisedSpent += db.Nodes(max(answer.Nodes, 1)); answer.Verdict != enginepool.Open {
		a.tally.advised = nil
	}
	return cost, err
}
