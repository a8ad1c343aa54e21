// Package team is both ends of sharing a database: the host, which checks all that it is sent, and the worker.
package team

import (
	"cmp"
	"context"
	"crypto/tls"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool/remote"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
)

// A Host shares one database with workers, and keeps their tokens and credit.
type Host struct {
	Facts   *facts.Store
	Runners *job.Runners
	Solver  *search.Solver
}

// DefaultWorkerAddress is on loopback, so nothing is open to others until it is asked for.
const DefaultWorkerAddress = "127.0.0.1:4222"

// Options say how a database is shared with workers. The zero value listens on DefaultWorkerAddress.
type Options struct {
	// Listen is the address of the embedded NATS server, where port 0 is any. It takes only TLS, with the Certificate or
	// else with one of its own, unless it is on loopback and has none.
	Listen      string
	Certificate *tls.Certificate
	// Cluster, unless empty, lists the URLs of NATS servers to use instead. Replicas of them hold the queue.
	// Authority is a PEM file of those who may vouch for them, in place of the system's.
	Cluster   string
	Replicas  int
	Authority string
	// PlainText lets tokens travel unencrypted beyond the loopback.
	PlainText bool
	// Lease is DefaultLease when zero.
	Lease time.Duration
	// NoSearch leaves all searching to the workers. Their refutations then stay unconfirmed.
	NoSearch bool
	// Log hears who comes and goes, and of rejected results. When nil, the watcher of the run in progress does.
	Log func(job.Event)
}

// A Team is the workers with which a workbench is shared. It is safe for concurrent use.
type Team struct {
	workbench *Host
	options   Options
	hub       *remote.Hub
	report    *job.Reporter
	sharing   *search.Sharing
}

// Share lets workers join. Until the team is closed, every run on the workbench hands work out to them.
func (w *Host) Share(options Options) (_ *Team, err error) {
	t := &Team{workbench: w, options: options}
	if options.Log != nil {
		t.report = &job.Reporter{Watcher: job.Watcher{Log: options.Log}}
	}
	if err := w.Facts.DB.Update(context.Background(), func(tx *db.Tx) error {
		tx.Team().DeleteReceipts(time.Now().Add(-remote.TicketLife))
		return nil
	}); err != nil {
		return nil, err
	}
	t.hub, err = remote.OpenHub(remote.HubConfig{
		Folder: w.teamFolder(), Listen: cmp.Or(options.Listen, DefaultWorkerAddress), Certificate: options.Certificate, PlainText: options.PlainText,
		Cluster: options.Cluster, Replicas: options.Replicas, Authority: options.Authority, Lease: options.Lease, ResultStore: results{t},
		Note:   func(text string) { t.log(job.Detail, board.Line{}, "%s", text) },
		Failed: func(err error) { t.log(job.Warning, board.Line{}, "%v", err) },
	})
	if err != nil {
		return nil, err
	}
	t.sharing = &search.Sharing{Hub: t.hub, NoSearch: options.NoSearch, Log: t.log}
	w.Solver.Team.Store(t.sharing)
	return t, nil
}

// teamFolder keeps what a server needs beside the database, and must not travel with it: above all its key.
func (w *Host) teamFolder() string { return w.Facts.DB.Path() + "-team" }

// ClusterConfig is what each node of a NATS cluster needs in its configuration to carry this file's team.
func (w *Host) ClusterConfig() (string, error) { return remote.NATSConfig(w.teamFolder()) }

// URL is where workers join.
func (t *Team) URL() string { return t.hub.URL() }

// Close ends the sharing, and must come before the workbench's Close. A run in progress goes on alone.
func (t *Team) Close() error {
	t.workbench.Solver.Team.CompareAndSwap(t.sharing, nil)
	return t.hub.Close()
}

func (t *Team) log(kind job.EventKind, line board.Line, format string, args ...any) {
	if report := cmp.Or(t.report, t.workbench.Runners.Listener.Load()); report != nil {
		report.Log(kind, line, format, args...)
	}
}

// A LentWorker is a worker's process that has been heard from within the lease.
type LentWorker struct {
	Name     string
	Threads  int
	Platform string
	// Activity is "idle", "proving", "engine", or "suspended" after a false result.
	Activity string
	// Line leads to the position that it has been searching Since then.
	Line  board.Line
	Since time.Time
}

// Workers lists them by name, without touching the disk.
func (t *Team) Workers() (workers []LentWorker) {
	for _, worker := range t.hub.Workers() {
		shown := LentWorker{Name: worker.Name, Threads: worker.Threads, Platform: worker.Platform, Activity: "idle", Since: worker.Since}
		switch {
		case worker.Task != nil && worker.Task.Engine:
			shown.Activity, shown.Line = search.Consulting.String(), worker.Task.Line
		case worker.Task != nil:
			shown.Activity, shown.Line = search.Proving.String(), worker.Task.Line
		case worker.Suspended:
			shown.Activity = "suspended"
		}
		workers = append(workers, shown)
	}
	return workers
}
