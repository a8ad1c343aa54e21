package sharing

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/userdata"
	"lastpiece/enginepool/remote"
	"lastpiece/solverctl/team"
)

// tokenVariable keeps a token out of the list of processes.
const tokenVariable = "LASTPIECE_TOKEN"

type workerFlags struct {
	call.SearchFlags
	call.EngineFlags
	lend           team.LendOptions
	updates        []string
	check, verbose bool
}

type joinedJSON struct {
	Name string `json:"name"`
}

func WorkerCommand(c *call.Call) *cobra.Command {
	var how workerFlags
	command := &cobra.Command{
		Use:   "worker URL",
		Short: "Lend this machine to a server",
		Long: `Worker joins a server and works on its tasks until it is stopped. It needs no database.
The server's owner gives you the URL and a token. Beyond this machine the token travels only over TLS.`,
		Example: `  lastpiece worker nats://127.0.0.1:4222 --token TOKEN
  LASTPIECE_TOKEN=TOKEN lastpiece worker tls://example.org:4222 --threads 6 --memory 8GiB --update engine,worker`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			how.lend.URL = strings.TrimSpace(args[0])
			how.lend.Token = strings.ToUpper(strings.Trim(cmp.Or(how.lend.Token, os.Getenv(tokenVariable)), "\ufeff \t\r\n"))
			if how.lend.URL == "" || how.lend.Token == "" {
				return call.Wrong("give the server's URL, and your token with --token or in %s", tokenVariable)
			}
			return runWorker(command.Context(), c, how)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&how.lend.Token, "token", "", "your `TOKEN` (default: the variable "+tokenVariable+")")
	flags.StringVar(&how.lend.Authority, "tls-ca", "", "trust the server's certificate by the authority in this PEM `FILE`")
	flags.BoolVar(&how.lend.PlainText, "plain-text", false, "send the token unencrypted beyond this machine, on a network that you trust")
	command.MarkFlagsMutuallyExclusive("plain-text", "tls-ca")
	flags.StringSliceVar(&how.updates, "update", nil, "take and run the `PROGRAMS` that the server's owner publishes: engine, worker or both")
	flags.BoolVar(&how.check, "check", false, "only see whether the server takes this worker")
	how.SearchFlags.AddTo(command)
	how.EngineFlags.AddTo(command)
	flags.BoolVarP(&how.verbose, "verbose", "v", false, "log every task to standard error")
	return command
}

func runWorker(ctx context.Context, c *call.Call, how workerFlags) error {
	options, err := how.AppliedTo(c.RunOptions(how.SearchFlags))
	if err != nil {
		return err
	}
	if how.lend.Updates, err = how.wantedUpdates(); err != nil {
		return err
	}
	ctx, cancel := how.Limit(ctx)
	defer cancel()
	var shown error
	if how.check {
		shown = errors.New("the server did not answer")
	}
	how.lend.Log = c.LogEvents(how.verbose)
	how.lend.Joined = func(name string) {
		shown = call.Show(c, joinedJSON{name}, "Joined as "+call.Cell(name)+".")
		if how.check {
			cancel()
		}
	}
	err = team.Lend(ctx, how.lend, options)
	if errors.Is(err, team.ErrUpdated) {
		c.Notef("Starting the new build.")
		return restart(how.lend.Updates.Worker)
	}
	return cmp.Or(err, shown)
}

func parseProgram(text string) (remote.Program, error) {
	program := remote.Program(strings.ToLower(strings.TrimSpace(text)))
	if program != remote.EngineProgram && program != remote.WorkerProgram {
		return "", call.Wrong("%q is no program: use engine or worker", text)
	}
	return program, nil
}

func (f *workerFlags) wantedUpdates() (updates team.Updates, err error) {
	for _, wanted := range f.updates {
		program, err := parseProgram(wanted)
		switch {
		case err != nil:
		case program == remote.EngineProgram:
			var folder string
			folder, err = userdata.Folder()
			updates.Engine = filepath.Join(folder, "published", "engine.exe") // Windows needs the ending, and nothing else minds it.
		default:
			updates.TryWorker = f.tryBuild
			updates.Worker, err = os.Executable()
		}
		if err != nil {
			return updates, err
		}
	}
	return updates, nil
}

// tryBuild has a new build prove a small win, and join the server.
func (f *workerFlags) tryBuild(ctx context.Context, path string) error {
	security := "--tls-ca=" + f.lend.Authority
	if f.lend.PlainText {
		security = "--plain-text"
	}
	for _, trial := range []struct {
		args []string
		want string
	}{
		{[]string{"prove", "--fen", "8/8/8/8/8/1p6/8/R7 w", "--memory", "16MiB"}, `"state":"proven"`},
		{[]string{"worker", f.lend.URL, "--check", security}, `"name":`},
	} {
		command := exec.CommandContext(ctx, path, append(trial.args, "--json", "--engine", "none", "--tablebase", "none")...)
		command.Env = append(os.Environ(), tokenVariable+"="+f.lend.Token)
		if output, err := command.CombinedOutput(); err != nil || !bytes.Contains(output, []byte(trial.want)) {
			return fmt.Errorf("its %s command said %.200q: %w", trial.args[0], output, cmp.Or(err, errors.New("that is not the answer")))
		}
	}
	return nil
}
