package solverctl

import (
	"context"
	"hash/maphash"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// A Briefing is a View with what the file knows of the position for the other side, and from an engine.
type Briefing struct {
	solution.View
	// PliesExact says that the length is the certificate's, and not only that of the stored fact.
	PliesExact bool
	// Verdict is the side that is proven to win, Draw if both are refuted, and otherwise Ongoing.
	Verdict board.Outcome
	// Opponent is the result for the other side, when that side has a proven or claimed win.
	Opponent *solution.Result
	// Advice is the engine's stored analysis, for the side to move. It has no candidates if there is none.
	Advice advice.Advice
}

// A TargetError says that a target names a solution that does not exist or does not fit it.
type TargetError struct{ error }

func (e TargetError) Unwrap() error { return e.error }

// briefingCount is the most positions that Query walks for an exact length: some ten milliseconds' worth.
const briefingCount = 1000

// Query is Look for strangers: it writes nothing, and its cost does not grow with the solution.
func (w *Workbench) Query(ctx context.Context, target solution.Target) (briefing Briefing, err error) {
	started, position := time.Now(), target.Line.End()
	err = w.Facts.Read(ctx, func(l *facts.Ledger) error {
		s, err := solution.ScopeOf(l, target)
		if err != nil {
			return TargetError{err}
		}
		briefing.View = s.View(position)
		if briefing.PliesExact, err = s.Sharpen(ctx, &position, &briefing.Result, briefingCount); err != nil {
			return err
		}
		briefing.MarkChosen()
		if briefing.Opponent, err = winOf(ctx, l, solution.Target{Line: target.Line, Winner: target.Winner.Other()}); err != nil {
			return err
		}
		briefing.Verdict = verdict(l, &position, briefing.Result, briefing.Opponent)
		briefing.Advice, _ = advice.New(advice.Config{Endgames: l.Endgames}).Stored(l.Tx, position)
		return nil
	})
	briefing.Elapsed = time.Since(started)
	return briefing, err
}

// winOf gives the target's result if it is closed, and else nil without the cost of finding its solution.
func winOf(ctx context.Context, l *facts.Ledger, target solution.Target) (*solution.Result, error) {
	position := target.Line.End()
	if _, won := l.WinAt(&position, target.Winner, proof.Claimed); !won {
		return nil, nil
	}
	s, err := solution.ScopeOf(l, target)
	if err != nil {
		return nil, err
	}
	result := s.Result(&position)
	if !result.State.Closed() {
		return nil, nil
	}
	_, err = s.Sharpen(ctx, &position, &result, briefingCount)
	return &result, err
}

func verdict(l *facts.Ledger, position *board.Position, own solution.Result, opponent *solution.Result) board.Outcome {
	switch {
	case own.State == solution.Proven:
		return board.WinFor(own.Winner)
	case opponent != nil && opponent.State == solution.Proven:
		return board.WinFor(opponent.Winner)
	case own.State == solution.Refuted && l.AtLeast(position, own.Winner.Other()) == db.Never:
		return board.Draw
	}
	return board.Ongoing
}

// A Revision differs from the last after a position's bounds or wins or its successors' wins have changed, or any pin,
// decision, request or table, in any process. Other facts, sizes and open work change without it.
type Revision struct {
	steering int64
	facts    uint64
	tables   uint32
}

var revisionSeed = maphash.MakeSeed()

// Revision costs a small part of a Query, so a cache of answers can ask before each use.
func (w *Workbench) Revision(ctx context.Context, position board.Position) (revision Revision, err error) {
	err = w.Facts.DB.View(ctx, func(tx *db.Tx) error {
		revision = Revision{steering: tx.CountSteering(), tables: w.Facts.Tables.Stock().Stamp}
		tx.Facts().WinsAt(append(board.KeysOf(board.Successors(&position)), position.Key()), func(key board.Key, ws []proof.Win) {
			for _, win := range ws {
				revision.facts += maphash.Comparable(revisionSeed, key) * maphash.Comparable(revisionSeed, win)
			}
		})
		for _, bound := range tx.Bounds().BoundsAt(position.Key()) {
			revision.facts += maphash.Comparable(revisionSeed, bound)
		}
		return nil
	})
	return revision, err
}
