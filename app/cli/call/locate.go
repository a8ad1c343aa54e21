package call

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"lastpiece/app/userdata"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

// Locate is the target that the flags name, with what they leave out taken from the database: the winner, variant and
// position from --solution, and otherwise the winner from the solution that the position lies in.
func (c *Call) Locate(ctx context.Context, where PositionFlags) (solution.Target, error) {
	target, named, err := c.locateByName(ctx, where)
	if err != nil || named || where.Winner != nil {
		return target, err
	}
	err = c.ifDatabaseExists(func(workbench *solverctl.Workbench) (err error) {
		target.Winner, err = workbench.Solutions.DefaultWinner(context.WithoutCancel(ctx), target.Line)
		return err
	})
	return target, err
}

// LocateForMover is locate for a command whose default winner is the side to move, whatever else the database holds.
func (c *Call) LocateForMover(ctx context.Context, where PositionFlags) (solution.Target, error) {
	target, _, err := c.locateByName(ctx, where)
	return target, err
}

// locateByName fills in the flags from --solution, and reports whether that solution exists.
func (c *Call) locateByName(ctx context.Context, where PositionFlags) (target solution.Target, found bool, err error) {
	if where.solution != "" {
		err = c.ifDatabaseExists(func(workbench *solverctl.Workbench) error {
			sol, err := workbench.Solutions.SolutionNamed(context.WithoutCancel(ctx), where.solution)
			if errors.Is(err, solution.ErrNotFound) {
				// The command starts a solution of that name, or says that there is none.
				return nil
			} else if err == nil {
				found = true
				where.fillFrom(sol)
			}
			return err
		})
		if err != nil {
			return target, false, err
		}
	}
	target, err = where.Target()
	return target, found, err
}

// ifDatabaseExists leaves it to the command to create a missing database, or to complain of it.
func (c *Call) ifDatabaseExists(work func(*solverctl.Workbench) error) error {
	if path, err := userdata.Database(c.Database); err == nil {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	return c.WithWorkbench(RefuseMissing, work)
}
