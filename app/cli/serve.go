package cli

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
	"lastpiece/app/means"
	"lastpiece/app/phrase"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

const defaultAPIAddress = "127.0.0.1:8080"

type serveFlags struct {
	solveFlags
	team             solverctl.TeamOptions
	listen           string
	certificate, key string
	patience         enginepool.Nodes
	trustProxy       bool
	printConfig      bool
}

type addressesJSON struct {
	API     string `json:"api"`
	Workers string `json:"workers"`
}

func (c *call) serveCommand() *cobra.Command {
	var where positionFlags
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
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if how.printConfig {
				return c.withWorkbench(create, c.showClusterConfig)
			}
			target, err := c.locateForMover(command.Context(), where)
			if err != nil {
				return err
			}
			if !where.given() {
				return c.serve(command.Context(), nil, how)
			}
			return c.serve(command.Context(), &target, how)
		},
	}
	where.addStoredTo(command)
	how.addTo(command)
	return command
}

func (f *serveFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	f.listen = defaultAPIAddress
	flags.Func("listen", "the `ADDRESS` of the HTTP API (default: "+defaultAPIAddress+")", into(&f.listen, parseAddress))
	flags.BoolVar(&f.trustProxy, "trust-proxy", false, "tell the API's visitors apart by the address that a proxy in front passes on")
	flags.Func("worker-listen", "the `ADDRESS` at which workers join (default: "+solverctl.DefaultWorkerAddress+")", into(&f.team.Listen, parseAddress))
	flags.StringVar(&f.certificate, "tls-cert", "", "speak only TLS on both addresses, with the certificate in this PEM `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM `FILE` of the certificate's key")
	flags.BoolVar(&f.team.PlainText, "plain-text", false, "let tokens travel unencrypted beyond this machine, on a network that you trust")
	flags.StringVar(&f.team.Cluster, "nats", "", "use the NATS cluster at these `URLS`, and not the embedded server")
	flags.Func("nats-replicas", "keep the queue on `N` nodes of the cluster (default: 3)", into(&f.team.Replicas, func(text string) (int, error) { return parseCount(text, 5) }))
	flags.StringVar(&f.team.Authority, "tls-ca", "", "trust the cluster's certificates by the authority in this PEM `FILE`")
	flags.BoolVar(&f.printConfig, "nats-config", false, "print what the cluster's nodes need in their configuration, and stop")
	flags.BoolVar(&f.team.NoSearch, "no-search", false, "leave all searching to the workers")
	flags.Func("lease", "give a silent worker's task to another after this `DURATION` (default: "+solverctl.DefaultLease.String()+")", into(&f.team.Lease, parseLease))
	flags.Func("patience", "the `NODES` without progress before a review; a first task is an eighth of it (default: 67M)", into(&f.patience, means.ParsePatience))
	flags.Func("level", "the `LEVEL`: full proves every line, upper ends lines at an engine's mate (default: full)", into(&f.level, parseLevel))
	f.searchFlags.addTo(command)
	f.engineFlags.addTo(command)
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "log every step to standard error")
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
func (f *serveFlags) teamOptions() (solverctl.TeamOptions, error) {
	team := f.team
	if team.Cluster == "" && (team.Replicas != 0 || team.Authority != "") {
		return team, wrongCall("--nats-replicas and --tls-ca are for a cluster: name one with --nats")
	} else if team.Cluster != "" && team.Replicas == 0 {
		team.Replicas = 3
	}
	if team.PlainText && team.Cluster == "" && f.certificate != "" {
		return team, wrongCall("give either --plain-text or --tls-cert")
	}
	if f.certificate != "" || f.key != "" {
		certificate, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return team, wrongCall("--tls-cert and --tls-key: %w", err)
		}
		team.Certificate = &certificate
	}
	return team, nil
}

func (c *call) showClusterConfig(workbench *solverctl.Workbench) error {
	config, err := workbench.ClusterConfig()
	if err != nil {
		return err
	}
	return show(c, map[string]string{"config": config}, config)
}

// serve works on the file's open solutions if target is nil.
func (c *call) serve(ctx context.Context, target *solverctl.Target, how serveFlags) error {
	options, err := how.appliedTo(c.options(how.searchFlags))
	if err != nil {
		return err
	}
	sharing, err := how.teamOptions()
	if err != nil {
		return err
	}
	sharing.Log = c.logEvents(true)
	means.ReserveProcessors()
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
	return c.withOptions(create, options, func(workbench *solverctl.Workbench) error {
		team, err := workbench.Share(sharing)
		if err != nil {
			return err
		}
		addresses.Workers = team.URL()
		if err = show(c, addresses, row("API", addresses.API)+"\n"+row("Workers", addresses.Workers)); err == nil {
			err = c.keepServing(ctx, workbench, team, listener, target, how)
		}
		return errors.Join(err, team.Close())
	})
}

func (c *call) keepServing(
	ctx context.Context, workbench *solverctl.Workbench, team *solverctl.Team, listener net.Listener, target *solverctl.Target, how serveFlags,
) error {
	ctx, cancel := how.limit(ctx)
	defer cancel()
	running, ctx := errgroup.WithContext(ctx)
	server := api.NewServer(workbench, api.Config{TrustProxy: how.trustProxy, Failed: func(err error) { c.notef("Warning: %v", err) }})
	running.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	running.Go(func() error {
		shown := c.startProgress()
		defer shown.stop()
		watcher := solverctl.Watcher{Log: c.logEvents(how.verbose), Progress: func(progress solverctl.Progress) {
			shown.setf("%s, %d open, %d to review, %s saved", phrase.Counted(len(team.Workers()), "worker"), progress.Open, progress.Reviews, phrase.Counted(progress.Saved, "position"))
		}}
		err := workbench.Serve(ctx, solverctl.ServeOptions{
			SolveOptions: solverctl.SolveOptions{Level: how.level, Patience: how.patience, Watcher: watcher}, Target: target,
			Ended: func(target solverctl.Target, result solverctl.Result) {
				shown.setf("waiting for requests")
				if err := c.showResult(target.Line, result); err != nil {
					c.notef("Warning: %v", err)
				}
			},
		})
		// The server's own time limits bound the wait for its visitors.
		return errors.Join(err, server.Shutdown(context.WithoutCancel(ctx)))
	})
	return running.Wait()
}
