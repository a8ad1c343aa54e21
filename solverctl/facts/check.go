package facts

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
)

// CheckOptions steer a check of the whole file.
type CheckOptions struct {
	// DryRun only reports. It changes nothing, and so may go on beside a run.
	DryRun   bool
	Progress Progress
}

// A Progress hears the stage of a job on the whole file, and the positions that it has passed. Those are zero at
// its start, and stay so in a stage that is SQLite's own. It may be nil.
type Progress func(stage string, positions board.Positions)

// enter announces a stage, and gives what reports on it.
func (p Progress) enter(stage string) (passed func(board.Positions)) {
	if p == nil {
		return func(board.Positions) {}
	}
	p(stage, 0)
	return func(positions board.Positions) { p(stage, positions) }
}

// A Checkup is what a check found, and what it did about it.
type Checkup struct {
	// Damage lists what is beyond repair. With any, nothing else is checked or changed.
	Damage []string
	// Unreadable counts damaged blocks and indexes, and rows that hold no fact at all. With such a row, a dry run can check no others.
	Unreadable int
	// Positions counts those with a proven win that were checked.
	Positions board.Positions
	// Wrong lists the wins that the facts below them do not bear out. It leaves out those that only rest on them.
	Wrong []WrongWin
	// Unchecked counts the wins that rest on tables that are not at hand, and Lacking says which. They are kept.
	Unchecked int64
	Lacking   error

	// Copy is the backup that was made before a repair, or empty if there was no repair.
	Copy string
	// Reopened counts the positions that the repair left without a proven win, and Corrected those whose wins it changed.
	Reopened, Corrected int
}

// A WrongWin is a stored proven win that does not hold.
type WrongWin struct {
	Position board.Position
	Move     board.Move
	Plies    board.Plies
	Why      string
}

// Sound reports whether the whole file was checked, and nothing was amiss.
func (c Checkup) Sound() bool { return len(c.Damage) == 0 && !c.NeedsRepair() && c.Unchecked == 0 }

// NeedsRepair reports whether a fact was found wrong or unreadable.
func (c Checkup) NeedsRepair() bool { return c.Unreadable > 0 || len(c.Wrong) > 0 }

// Check tests the file's integrity, and holds every proven win to the second move generator. If one is wrong, it saves
// a copy of the file, drops that win and all that rests on it, and works out again what still holds.
// A repair is stored whole or not at all. Its error is ErrLocked while a run has the file, and comes with the findings.
func (w *Store) Check(ctx context.Context, options CheckOptions) (checkup Checkup, err error) {
	options.Progress.enter("testing the file")
	if checkup.Damage, err = w.DB.Integrity(ctx); err != nil || len(checkup.Damage) > 0 {
		return checkup, err
	}
	err = w.DB.View(ctx, func(tx *db.Tx) error {
		tx.Passing = options.Progress.enter("looking for damage")
		unreadable := tx.UnreadableFacts()
		checkup.Unreadable = len(unreadable)
		if slices.ContainsFunc(unreadable, func(fact db.UnreadableFact) bool { return !fact.IsBlock }) {
			return nil
		}
		found, err := w.newInspector(ctx, tx, options.Progress).everything()
		checkup.note(found)
		return err
	})
	if err != nil || options.DryRun || !checkup.NeedsRepair() {
		return checkup, err
	}
	repaired := checkup
	err = w.DB.Locked(ctx, func() error {
		options.Progress.enter("making a backup")
		repaired.Copy = w.DB.CopyName("before-check")
		if err := w.DB.CopyTo(ctx, repaired.Copy, nil); err != nil {
			return err
		}
		return w.DB.Update(ctx, func(tx *db.Tx) error {
			passed := options.Progress.enter("repairing")
			tx.Passing = passed
			return w.newInspector(ctx, tx, func(_ string, positions board.Positions) { passed(positions) }).repair(&repaired)
		})
	})
	if err != nil {
		return checkup, err
	}
	return repaired, w.DB.Sync(context.WithoutCancel(ctx))
}

func (c *Checkup) note(found inspection) {
	c.Positions, c.Unchecked, c.Lacking, c.Wrong = found.positions, found.unchecked, found.lacking, nil
	for _, flaw := range found.flaws {
		c.Wrong = append(c.Wrong, WrongWin{flaw.key.Position(), flaw.win.Move, flaw.win.Plies, flaw.why})
	}
}
