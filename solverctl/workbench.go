// Package solverctl opens a database and hands the work to the packages below it, each of which has one job.
// docs/architecture.md maps them.
package solverctl

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/replies"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/team"
	"lastpiece/solverctl/trial"
)

// A Workbench is one open database, with a part for each job. It is safe for concurrent use.
type Workbench struct {
	Facts     *facts.Store
	Tables    *tables.Folder
	Solutions *solution.Service
	OpenWork  *openwork.Service
	Review    *review.Service
	Runners   *job.Runners
	Solver    *search.Solver
	Shortener *shorten.Shortener
	Trials    *trial.Service
	Team      *team.Host
	Importer  *importer.Importer
	Exporter  *exporter.Exporter
	Replies   *replies.Service
	Analyser  *analysis.Analyser
}

// OpenWorkbench opens a database, creating the file and its folder if need be. It starts no engine and no search.
func OpenWorkbench(path string, options job.Options) (*Workbench, error) {
	options = options.WithDefaults()
	folder, err := tables.Open(options.TableConfig())
	if err != nil {
		return nil, err
	}
	file, err := db.Open(path)
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	limits := options.SpillLimits(file.Path())
	if folder.Stock().AnyLarge(board.Antichess) {
		// A walk over a proof that ends in these touches hundreds of megabytes of them.
		limits.Bytes -= limits.Bytes / 3
	}
	w := &Workbench{Tables: folder, Facts: &facts.Store{DB: file, Tables: folder, Limits: limits}}
	w.Solutions = &solution.Service{Facts: w.Facts}
	w.OpenWork = &openwork.Service{Solutions: w.Solutions}
	w.Review = &review.Service{Facts: w.Facts, Solutions: w.Solutions, Author: options.Author}
	w.Runners = &job.Runners{Options: options, DB: file, Tables: folder}
	w.Solver = &search.Solver{Facts: w.Facts, Solutions: w.Solutions, Runners: w.Runners}
	w.Shortener = &shorten.Shortener{Facts: w.Facts, Solutions: w.Solutions, Runners: w.Runners, Solver: w.Solver}
	w.Trials = &trial.Service{Solutions: w.Solutions, Review: w.Review, Shortener: w.Shortener}
	w.Team = &team.Host{Facts: w.Facts, Runners: w.Runners, Solver: w.Solver}
	w.Importer = &importer.Importer{Facts: w.Facts}
	w.Exporter = &exporter.Exporter{Facts: w.Facts, Solutions: w.Solutions}
	w.Replies = &replies.Service{Facts: w.Facts}
	w.Analyser = &analysis.Analyser{Facts: w.Facts, Prover: w.Runners.Prover}
	return w, nil
}

// NeedsUpgrade reports whether OpenWorkbench would first copy and upgrade the file.
func NeedsUpgrade(path string) bool { return db.NeedsUpgrade(context.Background(), path) }

// Close releases the file. Calls in progress must have returned.
func (w *Workbench) Close() error {
	return errors.Join(w.Runners.Close(), w.Tables.Close(), w.Facts.DB.Close())
}

// Changes signals when the file has changed, in any process, at most a few times a second. It closes with ctx.
func (w *Workbench) Changes(ctx context.Context) <-chan struct{} {
	return w.Facts.DB.Changes(ctx, job.PollInterval)
}

// ErrLocked is the error of a run on a file that another process is solving.
var ErrLocked = db.ErrLocked
