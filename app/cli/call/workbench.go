package call

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/options"
	"lastpiece/app/userdata"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
)

// An ifMissing says what a command does when the database does not exist.
type ifMissing uint8

const (
	// CreateMissing is for a command that adds to the database.
	CreateMissing ifMissing = iota
	// ReadEmpty is for a command that reports on it. It leaves no file behind.
	ReadEmpty
	// RefuseMissing is for a command that needs earlier work.
	RefuseMissing
)

// RunOptions are the resources that the global flags and a command's limits allow.
func (c *Call) RunOptions(limits SearchFlags) job.Options {
	options := userdata.Options(c.Tablebase)
	options.Engine = cmp.Or(c.Engine, uci.Auto)
	options.TableDamaged = c.warnOfTable
	options.Threads, options.Memory, options.Net = limits.Threads, cmp.Or(limits.Memory, c.Memory), limits.Net
	options.TableDisk = limits.tableDisk
	return options
}

// AddMemoryFlag gives --memory to a command that walks a proof or the whole file. Its RunE must be set.
func (c *Call) AddMemoryFlag(command *cobra.Command) {
	command.Flags().Func("memory", "hold this `SIZE` of positions in memory, and the rest in temporary files (default: "+defaultMemory()+")",
		Into(&c.Memory, options.ParseMemory))
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		// Garbage must not take the heap past what --memory allows. A lower GOMEMLIMIT stands.
		limit := debug.SetMemoryLimit(-1)
		debug.SetMemoryLimit(min(limit, job.Options{Memory: c.Memory}.HeapLimit()))
		defer debug.SetMemoryLimit(limit)
		return run(command, args)
	}
}

func defaultMemory() string {
	return strings.Replace(humanize.IBytes(uint64(job.DefaultMemory)), ".0 ", "", 1)
}

// WithWorkbench keeps the database open for one piece of work that does not search.
func (c *Call) WithWorkbench(missing ifMissing, work func(*solverctl.Workbench) error) error {
	return c.WithOptions(missing, c.RunOptions(SearchFlags{}), work)
}

// WithOptions is WithWorkbench for work that searches.
func (c *Call) WithOptions(missing ifMissing, options job.Options, work func(*solverctl.Workbench) error) error {
	path, err := userdata.Database(c.Database)
	if err != nil {
		return fmt.Errorf("%w; name a file with --db", err)
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && missing != CreateMissing {
		if missing == RefuseMissing {
			return fmt.Errorf("there is no database at %s: solve makes one", path)
		}
		c.Notef("There is no database at %s yet: solve makes one.", path)
		scratch, err := os.MkdirTemp("", "lastpiece")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		path = filepath.Join(scratch, "empty.db")
	}
	if solverctl.NeedsUpgrade(path) {
		c.Notef("Upgrading %s, and keeping a copy of it. A large file takes a while.", path)
	}
	workbench, err := solverctl.OpenWorkbench(path, options)
	if err != nil {
		return err
	}
	return errors.Join(work(workbench), workbench.Close())
}
