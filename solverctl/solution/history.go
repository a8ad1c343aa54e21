package solution

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/deadline"
)

// History lists a solution's length, lower bound and size over time, the oldest first.
func (w *Service) History(ctx context.Context, solution record.SolutionID) (history []record.Milestone, err error) {
	err = w.Facts.DB.View(ctx, func(tx *db.Tx) error {
		history = tx.Solutions().History(solution)
		return nil
	})
	return history, err
}

// mostConcluded takes some ten seconds and 200 MB to count, and mostInterim a second or two. Verify and Export count any size.
const mostConcluded, mostInterim board.Positions = 2_000_000, 200_000

// Conclude gives the result of a run and books its time. It counts the solution only while ctx allows.
func (w *Service) Conclude(ctx context.Context, target Target, solution record.Solution, started time.Time) (Result, error) {
	return w.book(ctx, target, solution, started, func(ctx context.Context) (View, *measurement, error) {
		return w.exactStatus(ctx, target, mostConcluded)
	})
}

// Interim is Conclude for a run that goes on, and must not spend its time on a count that will soon be out of date.
func (w *Service) Interim(ctx context.Context, target Target, solution record.Solution, started time.Time) (Result, error) {
	return w.book(ctx, target, solution, started, func(ctx context.Context) (View, *measurement, error) {
		return w.StatusUpTo(ctx, target, mostInterim)
	})
}

func (w *Service) book(ctx context.Context, target Target, solution record.Solution, started time.Time, look func(context.Context) (View, *measurement, error)) (Result, error) {
	view, measured, err := look(deadline.Lasting(ctx))
	result := view.Result
	if err != nil && deadline.UnlessCutShort(ctx, err) == nil {
		result, err = w.ResultAtOnce(ctx, target)
	}
	if err != nil {
		return Result{}, err
	}
	result.Elapsed = time.Since(started)
	// Only figures are lost if another writer keeps the file for longer than this.
	booking, cancel := context.WithTimeout(context.WithoutCancel(ctx), deadline.SavingTime/2)
	defer cancel()
	if ctx.Err() == nil {
		booking = deadline.Lasting(ctx)
	}
	return result, deadline.UnlessCutShort(ctx, w.Facts.DB.Update(booking, func(tx *db.Tx) error {
		if measured != nil {
			tx.Solutions().PutSize(&measured.position, measured.winner, measured.solution, measured.size)
		}
		tx.Solutions().AddTime(solution.ID, result.Elapsed)
		if result.State == Proven && target.Line.End() == solution.Root.End() {
			AddMilestone(tx, solution.ID, result)
		}
		return nil
	}))
}

// AddMilestone adds a proven root's figures to its solution's history, unless they are the last ones there.
func AddMilestone(tx *db.Tx, solution record.SolutionID, result Result) {
	milestone := record.Milestone{Plies: result.Plies, AtLeast: result.AtLeast}
	if result.PositionsExact {
		milestone.Positions = result.Positions
	}
	if history := tx.Solutions().History(solution); len(history) > 0 {
		last := history[len(history)-1]
		milestone.Time = last.Time
		if milestone == last {
			return
		}
	}
	milestone.Time = time.Now()
	tx.Solutions().AddMilestone(solution, milestone)
}

// ResultAtOnce reads where a target stands. It walks nothing, and once ctx has ended waits for no slow probe.
func (w *Service) ResultAtOnce(ctx context.Context, target Target) (result Result, err error) {
	err = w.Facts.DB.View(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		s, err := ScopeOf(w.Facts.NewLedger(ctx, tx), target)
		if err == nil {
			result = s.Result(new(target.Line.End()))
		}
		return err
	})
	return result, err
}
