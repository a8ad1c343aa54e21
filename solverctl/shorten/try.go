package shorten

import (
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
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
func (t *trimming) try(ctx context.Context, a attempt, in lane) (proof.Nodes, error) {
	t.showWork(a.line, [laneCount]string{"shortening", "bounding", "proving"}[in])
	if in == lowering && a.tally.spent == 0 {
		if adopted, err := t.transpose(ctx, a); adopted || err != nil {
			return nodesPerTry, err
		}
	}
	hasty := in == lowering && !a.tally.hasteFailed && a.isRoomy(t.target.Winner)
	question := enginepool.Question{
		Position: a.position, Winner: t.target.Winner, Within: a.Within, Exhaustive: a.Method == db.ShorterWin && !hasty, Moves: a.moves,
		Budget: t.budget(a, in), Threads: t.Runners.Options.Threads, Known: t.known,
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
	a.tally.spent += max(answer.Nodes, 1)
	a.tally.failed = max(a.tally.failed, a.tally.spent)
	if hasty && answer.Verdict == enginepool.Unlikely {
		a.tally.hasteFailed = true
	} else if answer.Verdict != enginepool.Open {
		a.tally.failed = db.Exhausted
	}
	if answer.Verdict == enginepool.Won {
		return cost, nil
	}
	return cost, t.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		addFailure(l, a, question, answer)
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
func (t *trimming) budget(a attempt, in lane) proof.Nodes {
	longest := t.budgets.Slice * proof.Nodes(t.Runners.Options.Threads)
	return t.least() + min(2*a.tally.failed-a.tally.spent, t.spent[in], longest)
}

// ask puts a question to the prover, and saves a win.
func (t *trimming) ask(ctx context.Context, line board.Line, question enginepool.Question) (_ enginepool.Answer, cost proof.Nodes, _ error) {
	question.Parts = enginepool.Parts{Size: t.budgets.Part, Keep: func(position board.Position, part proof.Strategy) bool {
		// A failure comes again with the whole strategy, and is dealt with there.
		replayed, _ := t.save(ctx, board.Line{Start: position}, part)
		if replayed != nil {
			cost += nodesPerFact * proof.Nodes(replayed.Stored)
		}
		return replayed != nil
	}}
	answer, err := t.Prover.Analyse(ctx, question)
	cost += answer.Nodes + proof.Nodes(nodesPerTry+nodesPerFact*len(answer.Strategy))
	if err == nil && answer.Verdict == enginepool.Won {
		_, err = t.save(ctx, line, answer.Strategy)
	}
	return answer, cost, err
}

// addFailure stores the effort of a try that found no win, and any bounds, which it backs up the line.
func addFailure(l *facts.Ledger, a attempt, question enginepool.Question, answer enginepool.Answer) {
	if answer.Verdict != enginepool.NoWin {
		// A NoWin may hold at this clock only, which its bound says and a try cannot.
		l.Tx.Search().PutTry(a.Try, a.tally.failed)
	} else if a.position.Turn() == question.Winner {
		// The table may have forgotten what the verdict says of each move.
		for i := range answer.Candidates {
			answer.Candidates[i].Verdict = enginepool.NoWin
		}
	}
	l.AddVerdicts(question, answer)
	for _, position := range slices.Backward(board.PositionsOn(a.line)) {
		own := l.BoundAt(&position, question.Winner)
		if l.RaiseBound(&position, question.Winner) == own && position != a.position {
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
		err = t.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
			l.BackUpLine(a.line.Then(move), t.target.Winner)
			win, won := l.WinAt(&a.position, t.target.Winner, proof.Proven)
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
func (t *trimming) consult(ctx context.Context, a attempt) (spent proof.Nodes, consulted bool, err error) {
	hasChoice := a.position.Turn() == t.target.Winner && a.position.CountMoves() > advisedMoves
	if a.tally.consulted || !hasChoice || !t.Adviser.Worthwhile(a.position.Variant(), a.tally.spent/advisedShare) {
		return 0, false, nil
	}
	t.showWork(a.line, search.Consulting.String())
	a.tally.consulted = true
	given, err := t.Adviser.Advise(ctx, advice.Question{Line: a.line, Threads: t.Runners.Options.Threads})
	if errors.Is(err, uci.ErrNoEngine) || ctx.Err() != nil {
		err = nil
	}
	for _, candidate := range given.Candidates {
		if len(a.tally.advised) < advisedMoves && (a.moves == nil || slices.Contains(a.moves, candidate.Move)) {
			a.tally.advised = append(a.tally.advised, candidate.Move)
		}
	}
	t.show(func(p *job.Progress) { p.Nodes += given.Spent })
	return given.Spent, true, err
}

// tryAdvised searches the engine's moves alone. Its failure says nothing of the position.
func (t *trimming) tryAdvised(ctx context.Context, a attempt, question enginepool.Question) (proof.Nodes, error) {
	question.Moves, question.Budget = a.tally.advised, question.Budget/2+1
	answer, cost, err := t.ask(ctx, a.line, question)
	a.tally.advisedSpent += max(answer.Nodes, 1)
	if answer.Verdict != enginepool.Open {
		a.tally.advised = nil
	}
	return cost, err
}
