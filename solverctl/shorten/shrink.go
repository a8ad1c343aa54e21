package shorten

import (
	"context"
	"errors"
	"maps"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/repertoire"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

// A shrinking is a run that works on size. It swaps moves in a copy of the solution, which it saves as pins.
type shrinking struct {
	*run
	*repertoire.Repertoire
	maxPlies board.Plies
	// overrides are never swapped.
	overrides map[board.Key]board.Move
	// weighed holds the moves whose proofs have been found, and measured against the current move.
	weighed map[board.Key][]board.Move
	// stored is the size as last saved, and unsaved the effort since.
	stored  int
	unsaved proof.Nodes
}

const (
	// In a round each choice gets so many nodes for each position that hangs on it, and four times that in the next.
	firstEffort proof.Nodes = 16
	// barrenRounds without a gain end the run.
	barrenRounds = 3
	// leastQuestion is the smallest budget that is worth a question, and leastShared the smallest worth a second thread.
	leastQuestion, leastShared proof.Nodes = 256, 4096
)

// shrink looks for the fewest positions within maxPlies. If no win is that short, it works on length until one is.
func (s *run) shrink(ctx context.Context, maxPlies board.Plies) error {
	k := &shrinking{run: s, maxPlies: maxPlies, overrides: map[board.Key]board.Move{}, weighed: map[board.Key][]board.Move{}}
	err := k.load(ctx)
	if err == nil && k.Repertoire == nil {
		if err = s.shortenLines(ctx, maxPlies); err == nil {
			err = k.load(ctx)
		}
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	} else if err != nil || k.Repertoire == nil {
		return err
	}
	if err := s.turnTo(ctx, record.ForPositions, maxPlies); err != nil {
		return err
	}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	defer job.ReportEvery(job.PollInterval, job.Watcher{Progress: s.report.Progress}, s.snapshot)()
	s.showWork(s.target.Line, "shrinking")
	return k.rounds(ctx)
}

// load starts from the smaller of the target's solution and an earlier run's, if either is short enough.
func (k *shrinking) load(ctx context.Context) error {
	root := k.target.Line.End()
	return k.Facts.Read(ctx, func(l *facts.Ledger) error {
		solutions := []record.Solution{k.solution}
		if sibling, found := k.sibling(l, record.ForPositions, k.maxPlies); found && sibling.ID != k.solution.ID {
			solutions = []record.Solution{sibling, k.solution}
		}
		var smallest *verify.Proof
		for _, sol := range solutions {
			s := solution.ScopeIn(l, sol, sol.Winner)
			maps.Copy(k.overrides, s.Overrides)
			proof, err := s.Replay(ctx, &root, nil, nil)
			if err != nil {
				return err
			}
			if (k.maxPlies == 0 || proof.Plies <= k.maxPlies) && (smallest == nil || proof.Positions < smallest.Positions) {
				smallest = proof
			}
		}
		if smallest == nil {
			return nil
		}
		var err error
		k.Repertoire, err = repertoire.New(root, k.target.Winner, func(position *board.Position) board.Move {
			win, _ := smallest.Win(position)
			return win.Move
		}, k.maxPlies)
		return err
	})
}

func (k *shrinking) rounds(ctx context.Context) error {
	root, effort := k.target.Line.End(), firstEffort
	try := db.Try{Position: root.Key(), Within: k.maxPlies, Method: db.SmallerProofs}
	err := k.Facts.DB.View(deadline.Lasting(ctx), func(tx *db.Tx) error {
		tx.Search().TriesAt([]board.Key{try.Position}, func(made db.Try, done proof.Nodes) {
			if made == try {
				effort = 4 * done
			}
		})
		return nil
	})
	for barren := 0; err == nil && barren < barrenRounds && ctx.Err() == nil; effort *= 4 {
		before := k.Positions()
		if err = errors.Join(k.round(ctx, min(effort, 1<<32)), k.pin(ctx)); err != nil || ctx.Err() != nil {
			return err
		}
		barren++
		if k.Positions() < before {
			barren = 0
		}
		err = k.Facts.DB.Update(deadline.Lasting(ctx), func(tx *db.Tx) error {
			tx.Search().PutTry(try, min(effort, 1<<32))
			return nil
		})
	}
	return errors.Join(err, k.pin(ctx))
}

// round goes through the choices from the top down, since a swap high up makes the work below it needless.
func (k *shrinking) round(ctx context.Context, effort proof.Nodes) error {
	// Saving costs about a hundred nodes a position, and should stay a small part of the work.
	const nodesPerSaved = 2000
	for _, choice := range k.Choices() {
		if _, overridden := k.overrides[choice.Key]; overridden || ctx.Err() != nil {
			continue
		}
		k.transpose(choice.Key)
		if err := k.search(ctx, choice, effort); err != nil {
			return err
		}
		if k.unsaved > max(nodesPerSaved*proof.Nodes(k.Positions()), k.budgets.Split) {
			if err := k.pin(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// transpose tries each move with the wins that are already proven.
func (k *shrinking) transpose(key board.Key) {
	position, weight, source := key.Position(), k.Weight(key), k.sourceWith(nil)
	for _, move := range position.Moves() {
		if weight > 0 {
			weight -= k.Swap(key, move, source, weight)
		}
	}
}

// search proves other moves of a position, the easiest first, as long as the budget for its weight lasts.
func (k *shrinking) search(ctx context.Context, choice repertoire.Choice, effort proof.Nodes) error {
	question := enginepool.Question{Position: choice.Key.Position(), Winner: k.target.Winner, Known: k.Repertoire}
	if k.maxPlies > 0 {
		question.Within = max(1, k.maxPlies-choice.Depth)
	}
	for spent := proof.Nodes(0); ; {
		weight := k.Weight(choice.Key)
		current, _ := k.ProvenWin(&question.Position)
		question.Moves = slices.DeleteFunc(question.Position.Moves(), func(move board.Move) bool {
			return move == current.Move || slices.Contains(k.weighed[choice.Key], move)
		})
		budget := effort * proof.Nodes(weight)
		if budget < spent+leastQuestion || len(question.Moves) == 0 {
			return nil
		}
		question.Budget = budget - spent
		question.Threads = int(min(question.Budget/leastShared, proof.Nodes(k.Runners.Options.Threads)))
		answer, err := k.prover.Analyse(ctx, question)
		spent += answer.Nodes + proof.Nodes(len(answer.Strategy))
		k.unsaved += answer.Nodes
		move := answer.Strategy[choice.Key]
		if err != nil || move == board.NoMove {
			return err
		}
		k.weighed[choice.Key] = append(k.weighed[choice.Key], move)
		k.Swap(choice.Key, move, k.sourceWith(answer.Strategy), weight)
	}
}

// sourceWith takes a move from a strategy, or else from the tables or the store.
func (k *shrinking) sourceWith(strategy proof.Strategy) repertoire.Source {
	endgames := k.Facts.Tables.Endgames()
	return func(position *board.Position) board.Move {
		if move, ok := strategy[position.Key()]; ok {
			return move
		}
		if endgames != nil && position.Occupied().Count() <= endgames.MaxPieces() {
			if moves := endgames.WinningMoves(position); len(moves) > 0 {
				return moves[0]
			}
		}
		win, _ := k.known.ProvenWin(position)
		return win.Move
	}
}

// pin takes the whole repertoire through the proof gate and makes it the solution's, unless it is that already.
// Every move is pinned, so that later work on length leaves the small solution as it is.
func (k *shrinking) pin(ctx context.Context) error {
	k.unsaved = 0
	if k.stored == k.Positions() {
		return nil
	}
	k.stored = k.Positions()
	strategy := k.Strategy()
	if proof, err := k.save(ctx, k.target.Line, strategy); proof == nil {
		return err
	}
	k.report.Log(job.Detail, k.target.Line, "%d positions, %d plies", k.Positions(), k.Plies())
	root := k.target.Line.End()
	return k.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		l.Tx.Solutions().ReplacePins(k.solution.ID, strategy)
		result := solution.ScopeIn(l, k.solution, k.target.Winner).Result(&root)
		result.Plies, result.Positions, result.PositionsExact = k.Plies(), board.Positions(k.Positions()), true
		k.mark(l.Tx, result)
		return nil
	})
}
