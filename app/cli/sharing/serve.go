// Package sharing has the commands with which several machines work on one database.
package sharing

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"lastpiece/app/api"
	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/options"
	"lastpiece/board/proof"
	"lastpiece/enginepool/remote"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/team"
)

const defaultAPIAddress = "127.0.0.1:8080"

type serveFlags struct {
	call.SolveFlags
	team             team.Options
	listen           string
	certificate, key string
	patience         proof.Nodes
	trustProxy       bool
	printConfig      bool
}

type addressesJSON struct {
	API     string `json:"api"`
	Workers string `json:"workers"`
}

func ServeCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var how serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Solve with the help of other machines, and answer the HTTP API",
		Long: `Serve solves a position, or else the database's open solutions, and hands work out to the workers that join.
It checks all that they send, answers requests, and keeps running until it is stopped.
It listens on this machine alone unless it is given other addresses. Workers from elsewhere join over TLS:
without --tls-cert the server makes a certificate of its own, whose fingerprint ends the URL that it prints.`,
		Example: `  lastpiece serve --db e3.db --moves "1. e3 h5"
  lastpiece serve --db e3.db --worker-listen :4222
  lastpiece serve --db e3.db --worker-listen :4222 --listen :8443 --tls-cert cert.pem --tls-key key.pem
  lastpiece serve --db e3.db --nats tls://node1:4222,tls://node2:4222 --no-search`,
		Args: call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if how.printConfig {
				return c.WithWorkbench(call.CreateMissing, func(workbench *solverctl.Workbench) error { return showClusterConfig(c, workbench) })
			}
			target, err := c.LocateForMover(command.Context(), where)
			if err != nil {
				return err
			}
			if !where.Given() {
				return runServe(command.Context(), c, nil, how)
			}
			return runServe(command.Context(), c, &target, how)
		},
	}
	where.AddStoredTo(command)
	how.addTo(command)
	call.AddGuideFlag(command, &how.Guides)
	return command
}

func (f *serveFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	f.listen = defaultAPIAddress
	flags.Func("listen", "the `ADDRESS` of the HTTP API (default: "+defaultAPIAddress+")", call.Into(&f.listen, parseAddress))
	flags.BoolVar(&f.trustProxy, "trust-proxy", false, "tell the API's visitors apart by the address that a proxy in front passes on")
	flags.Func("worker-listen", "the `ADDRESS` at which workers join (default: "+team.DefaultWorkerAddress+")", call.Into(&f.team.Listen, parseAddress))
	flags.StringVar(&f.certificate, "tls-cert", "", "speak only TLS on both addresses, with the certificate in this PEM `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM `FILE` of the certificate's key")
	flags.BoolVar(&f.team.PlainText, "plain-text", false, "let tokens travel unencrypted beyond this machine, on a network that you trust")
	flags.StringVar(&f.team.Cluster, "nats", "", "use the NATS cluster at these `URLS`, and not the embedded server")
	flags.Func("nats-replicas", "keep the queue on `N` nodes of the cluster (default: 3)", call.Into(&f.team.Replicas, func(text string) (int, error) { return call.ParseCount(text, 5) }))
	flags.StringVar(&f.team.Authority, "tls-ca", "", "trust the cluster's certificates by the authority in this PEM `FILE`")
	flags.BoolVar(&f.printConfig, "nats-config", false, "print what the cluster's nodes need in their configuration, and stop")
	flags.BoolVar(&f.team.NoSearch, "no-search", false, "leave all searching to the workers")
	flags.Func("lease", "give a silent worker's task to another after this `DURATION` (default: "+remote.DefaultLease.String()+")", call.Into(&f.team.Lease, parseLease))
	flags.Func("patience", "the `NODES` without progress before a review; a first task is an eighth of it (default: 67M)", call.Into(&f.patience, options.ParsePatience))
	flags.Func("level", "the `LEVEL`: full proves every line, upper ends lines at an engine's mate (default: full)", call.Into(&f.Level, call.ParseLevel))
	f.SearchFlags.AddTo(command)
	f.AddTableDiskTo(command)
	f.EngineFlags.AddTo(command)
	flags.BoolVarP(&f.Verbose, "verbose", "v", false, "log every step to standard error")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	command.MarkFlagsMutuallyExclusive("nats", "worker-listen")
	command.MarkFlagsMutuallyExclusive("plain-text", "tls-ca")
}

func parseAddress(text string) (string, error) {
	if _, port, err := net.SplitHostPort(text); err != nil || port == "" {
		return "", errors.New("give a host and a port, such as 127.0.0.1:8080, or :8080 for every interface")
	}
	return text, nil
}

func parseLease(text string) (time.Duration, error) {
	lease, err := time.ParseDuration(text)
	if err != nil || lease < time.Second || lease > time.Hour {
		return 0, errors.New("give a time from 1s to 1h")
	}
	return lease, nil
}

// teamOptions refuses bad settings at once, before a database is made.
func (f *serveFlags) teamOptions() (team.Options, error) {
	team := f.team
	if team.Cluster == "" && (team.Replicas != 0 || team.Authority != "") {
		return team, call.Wrong("--nats-replicas and --tls-ca are for a cluster: name one with --nats")
	} else if team.Cluster != "" && team.Replicas == 0 {
		team.Replicas = 3
	}
	if team.PlainText && team.Cluster == "" && f.certificate != "" {
		return team, call.Wrong("give either --plain-text or --tls-cert")
	}
	if f.certificate != "" || f.key != "" {
		certificate, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return team, call.Wrong("--tls-cert and --tls-key: %w", err)
		}
		team.Certificate = &certificate
	}
	return team, nil
}

func showClusterConfig(c *call.Call, workbench *solverctl.Workbench) error {
	config, err := workbench.Team.ClusterConfig()
	if err != nil {
		return err
	}
	return call.Show(c, map[string]string{"config": config}, config)
}

// runServe works on the file's open solutions if target is nil.
func runServe(ctx context.Context, c *call.Call, target *solution.Target, how serveFlags) error {
	options.ReserveProcessors()
	options, err := how.AppliedTo(c.RunOptions(how.SearchFlags))
	if err != nil {
		return err
	}
	sharing, err := how.teamOptions()
	if err != nil {
		return err
	}
	sharing.Log = c.LogEvents(true)
	listener, err := net.Listen("tcp", how.listen)
	if err != nil {
		return fmt.Errorf("cannot open the API's address, which --listen changes: %w", err)
	}
	defer listener.Close()
	addresses := addressesJSON{API: "http://" + listener.Addr().String()}
	if sharing.Certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*sharing.Certificate}, MinVersion: tls.VersionTLS12})
		addresses.API = "https://" + listener.Addr().String()
	}
	return c.WithOptions(call.CreateMissing, options, func(workbench *solverctl.Workbench) error {
		team, err := workbench.Team.Share(sharing)
		if err != nil {
			return err
		}
		addresses.Workers = team.URL()
		if err = call.Show(c, addresses, call.Row("API", addresses.API)+"\n"+call.Row("Workers", addresses.Workers)); err == nil {
			err = keepServing(ctx, c, workbench, team, listener, target, how)
		}
		return errors.Join(err, team.Close())
	})
}

func keepServing(ctx context.Context, c *call.Call, workbench *solverctl.Workbench, team *team.Team, listener net.Listener, target *solution.Target, how serveFlags,
) error {
	ctx, cancel := how.Limit(ctx)
	defer cancel()
	running, ctx := errgroup.WithContext(ctx)
	server := api.NewServer(workbench, api.Config{TrustProxy: how.trustProxy, Failed: func(err error) { c.Notef("Warning: %v", err) }})
	running.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	running.Go(func() error {
		shown := c.StartProgress()
		defer shown.Stop()
		watcher := job.Watcher{Log: c.LogEvents(how.Verbose), Progress: func(progress job.Progress) {
			standing := display.Counted(len(team.Workers()), "worker")
			if result := progress.Result; result.State.Closed() {
				standing += ", " + result.State.String() + " in " + display.Counted(result.Plies, "ply")
			}
			shown.Setf("%s, %d open, %d to review, %s saved", standing, progress.Open, progress.Reviews, display.Counted(progress.Saved, "position"))
		}}
		err := workbench.Solver.Serve(ctx, search.ServeOptions{
			SolveOptions: search.SolveOptions{Level: how.Level, Budgets: job.BudgetsFor(how.patience), Watcher: watcher, Guides: how.Guides}, Target: target,
			Ended: func(target solution.Target, result solution.Result) {
				shown.Setf("waiting for requests")
				if err := c.ShowResult(target.Line, result); err != nil {
					c.Notef("Warning: %v", err)
				}
			},
		})
		// The server's own time limits bound the wait for its visitors.
		return errors.Join(err, server.Shutdown(context.WithoutCancel(ctx)))
	})
	return running.Wait()
}
