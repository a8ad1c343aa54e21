package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"lastpiece/app/userdata"
	"lastpiece/solverctl"
)

// An ifMissing says what a command does when the database does not exist.
type ifMissing uint8

const (
	// create is for a command that adds to the database.
	create ifMissing = iota
	// readEmpty is for a command that reports on it. It leaves no file behind.
	readEmpty
	// refuse is for a command that needs earlier work.
	refuse
)

// options are the means that the global flags and a command's limits allow.
func (c *call) options(limits searchFlags) solverctl.Options {
	options := userdata.Options(c.tablebase)
	options.Engine = cmp.Or(c.engine, solverctl.AutoEngine)
	options.TableDamaged = c.warnOfTable
	options.Threads, options.Memory = limits.threads, limits.memory
	return options
}

// withWorkbench keeps the database open for one piece of work that does not search.
func (c *call) withWorkbench(missing ifMissing, work func(*solverctl.Workbench) error) error {
	return c.withOptions(missing, c.options(searchFlags{}), work)
}

// withOptions is withWorkbench for work that searches.
func (c *call) withOptions(missing ifMissing, options solverctl.Options, work func(*solverctl.Workbench) error) error {
	path, err := userdata.Database(c.database)
	if err != nil {
		return fmt.Errorf("%w; name a file with --db", err)
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && missing != create {
		if missing == refuse {
			return fmt.Errorf("there is no database at %s: solve makes one", path)
		}
		c.notef("There is no database at %s yet: solve makes one.", path)
		scratch, err := os.MkdirTemp("", "lastpiece")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		path = filepath.Join(scratch, "empty.db")
	}
	workbench, err := solverctl.OpenWorkbench(path, options)
	if err != nil {
		return err
	}
	return errors.Join(work(workbench), workbench.Close())
}
