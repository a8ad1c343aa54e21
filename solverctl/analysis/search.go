package analysis

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/verify"
)

// Options limit a search, which also ends with its context or when nothing is open.
type Options struct {
	// Nodes is the most effort in all. Zero sets no limit.
	Nodes proof.Nodes
	// Threads is one if zero.
	Threads int
	// Proved, which may be nil, is called on any goroutine after a proof has been stored.
	Proved func()
	// stored, which may be nil, hears on any goroutine the size of each proof or part that has been stored.
	stored func(board.Positions)
}

const (
	// Each round gives every open position budgetGrowth times the nodes of the round before.
	firstBudget, budgetGrowth, largestBudget proof.Nodes = 1 << 9, 4, 1 << 23
	// underdogShare is the part of its budget that a side gets while the other is the favourite.
	underdogShare = 4
	// People compare the lengths of moves, and most verdicts take too few nodes to earn any polishing.
	polishAsAfter proof.Nodes = 1 << 17
	// partSize is how many positions of a large proof are checked and stored at once.
	partSize = 1 << 15
)

// A subject is a position of which both sides' wins are sought.
type subject struct {
	line    board.Line
	settled bool
	// weight scales its budget.
	weight float64
	Estimate
}

func (s *subject) finished() bool { return s.settled || s.Drawish() }

type search struct {
	*Analyser
	Options
	prover *prover.Prover
	spent  atomic.Uint64
}

// Search tries to settle every move at the end of a line, and stores what it proves. estimated, which may be nil, hears
// the estimates after each round.
func (a *Analyser) Search(ctx context.Context, line board.Line, options Options, estimated func(Estimates)) error {
	position := line.End()
	if position.Outcome() != board.Ongoing {
		return nil
	}
	moves := position.Moves()
	// The prover finds the one move that wins sooner than equal shares for all would.
	subjects := []*subject{{line: line, weight: float64(len(moves)) / 2, settled: len(moves) == 1}}
	for _, move := range moves {
		subjects = append(subjects, &subject{line: line.Then(move), weight: 1})
	}
	return a.settle(ctx, subjects, options, func() {
		if estimated != nil {
			estimates := Estimates{}
			for i, move := range moves {
				estimates[move] = subjects[i+1].Estimate
			}
			estimated(estimates)
		}
	})
}

// A Trial is one move put to the prover.
type Trial struct {
	// Analysis is of the position before the move.
	Analysis
	Tried Move
	// Refutation is the best play after a move that loses.
	Refutation []board.Move
}

// Try searches one move at the end of a line, and stores what it proves.
func (a *Analyser) Try(ctx context.Context, line board.Line, move board.Move, options Options) (trial Trial, _ error) {
	if err := a.settle(ctx, []*subject{{line: line.Then(move), weight: 1}}, options, func() {}); err != nil {
		return trial, err
	}
	position := line.End()
	err := a.Facts.Read(ctx, func(l *facts.Ledger) error {
		trial.Analysis = analysisAt(l, position)
		trial.Tried = trial.Of(move)
		if trial.Tried.Wins(position.Turn().Other()) {
			trial.Refutation = bestPlay(l, position, trial.Tried)[1:]
		}
		return nil
	})
	return trial, err
}

// settle gives the subjects their turns in order, round after round. The end of ctx is no error.
func (a *Analyser) settle(ctx context.Context, subjects []*subject, options Options, afterRound func()) error {
	ctx, stop := deadline.WithSavingTime(ctx)
	defer stop()
	s := &search{Analyser: a, Options: options}
	s.Threads = max(1, s.Threads)
	for budget := firstBudget; ctx.Err() == nil && s.allowed(budget) > 0; budget = min(budget*budgetGrowth, largestBudget) {
		if err := s.review(ctx, subjects...); err != nil {
			return deadline.UnlessCutShort(ctx, err)
		}
		open := slices.DeleteFunc(slices.Clone(subjects), (*subject).finished)
		if len(open) == 0 {
			break
		}
		if err := s.round(ctx, open, budget); err != nil {
			return deadline.UnlessCutShort(ctx, err)
		}
		afterRound()
	}
	return nil
}

// review notes which subjects have been settled, also by a proof of another position or in another process.
func (s *search) review(ctx context.Context, subjects ...*subject) error {
	return s.Facts.Read(ctx, func(l *facts.Ledger) error {
		for _, each := range subjects {
			each.settled = each.settled || !verdictAt(l, new(each.line.End())).Open()
		}
		return nil
	})
}

func (s *search) round(ctx context.Context, open []*subject, budget proof.Nodes) (err error) {
	if s.prover, err = s.Prover(); err != nil {
		return err
	}
	var turns errgroup.Group
	turns.SetLimit(s.Threads)
	threads := max(1, s.Threads/len(open))
	for _, each := range open {
		turns.Go(func() error {
			return s.turn(ctx, each, max(firstBudget, proof.Nodes(each.weight*float64(budget))), threads)
		})
	}
	return turns.Wait()
}

func (s *search) allowed(budget proof.Nodes) proof.Nodes {
	if s.Nodes == 0 {
		return budget
	}
	return min(budget, s.Nodes-min(s.Nodes, proof.Nodes(s.spent.Load())))
}

// turn asks for one side's win and then for the other's.
func (s *search) turn(ctx context.Context, each *subject, budget proof.Nodes, threads int) error {
	if err := s.review(ctx, each); err != nil {
		return err
	}
	position := each.line.End()
	first, clearly := each.Favourite()
	if !each.Known() {
		first = position.Turn()
	}
	for _, side := range []board.Color{first, first.Other()} {
		question := enginepool.Question{Position: position, Winner: side, Threads: threads, Budget: s.allowed(budget)}
		if !each.settled && each.work[side] != hopeless && question.Budget > 0 && ctx.Err() == nil {
			if err := s.ask(ctx, each, question); err != nil {
				return err
			}
		}
		if clearly {
			budget /= underdogShare
		}
	}
	return nil
}

func (s *search) ask(ctx context.Context, each *subject, question enginepool.Question) error {
	store := func(line board.Line, strategy proof.Strategy) error {
		checked, err := s.Facts.ProofGate(deadline.Lasting(ctx), line, question.Winner, strategy)
		if err == nil && s.stored != nil {
			s.stored(checked.Stored)
		}
		return err
	}
	question.Known, question.Polish, question.PolishAsAfter = facts.LatestWins{Store: s.Facts.DB}, true, polishAsAfter
	question.Parts = enginepool.Parts{Size: partSize, Keep: func(position board.Position, part proof.Strategy) bool {
		return store(board.Line{Start: position}, part) == nil // a failure comes again with the whole strategy
	}}
	answer, err := s.prover.Analyse(ctx, question)
	s.spent.Add(uint64(max(1, answer.Nodes)))
	if err != nil {
		return err
	}
	if answer.Verdict != enginepool.Won {
		each.work[question.Winner] = workLeft(question, answer)
		return nil
	}
	each.settled = true
	err = store(each.line, answer.Strategy)
	if _, rejected := errors.AsType[*verify.Rejection](err); rejected {
		return nil // Two positions shared a hash, and would again. Nothing was stored, so the position stays open.
	}
	if err == nil && s.Proved != nil {
		s.Proved()
	}
	return err
}
