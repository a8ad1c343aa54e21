package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"lastpiece/app/userdata"
	"lastpiece/solverctl"
)

// locate is the target that the flags name, with what they leave out taken from the database: the winner, variant and
// position from --solution, and otherwise the winner from the solution that the position lies in.
func (c *call) locate(ctx context.Context, where positionFlags) (solverctl.Target, error) {
	target, named, err := c.locateByName(ctx, where)
	if err != nil || named || where.winner != nil {
		return target, err
	}
	err = c.ifDatabaseExists(func(workbench *solverctl.Workbench) (err error) {
		target.Winner, err = workbench.DefaultWinner(context.WithoutCancel(ctx), target.Line)
		return err
	})
	return target, err
}

// locateForMover is locate for a command whose default winner is the side to move, whatever else the database holds.
func (c *call) locateForMover(ctx context.Context, where positionFlags) (solverctl.Target, error) {
	target, _, err := c.locateByName(ctx, where)
	return target, err
}

// locateByName fills in the flags from --solution, and reports whether that solution exists.
func (c *call) locateByName(ctx context.Context, where positionFlags) (target solverctl.Target, found bool, err error) {
	if where.solution != "" {
		err = c.ifDatabaseExists(func(workbench *solverctl.Workbench) error {
			solution, err := workbench.SolutionNamed(context.WithoutCancel(ctx), where.solution)
			if errors.Is(err, solverctl.ErrNoSolution) {
				// The command starts a solution of that name, or says that there is none.
				return nil
			} else if err == nil {
				found = true
				where.fillFrom(solution)
			}
			return err
		})
		if err != nil {
			return target, false, err
		}
	}
	target, err = where.target()
	return target, found, err
}

// ifDatabaseExists leaves it to the command to create a missing database, or to complain of it.
func (c *call) ifDatabaseExists(work func(*solverctl.Workbench) error) error {
	if path, err := userdata.Database(c.database); err == nil {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	return c.withWorkbench(refuse, work)
}
