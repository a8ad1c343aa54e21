package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool/train"
	"lastpiece/solverctl"
)

// trainedJSON counts all the runs of a training, except that Seconds and Replaced are this run's.
type trainedJSON struct {
	Output       string      `json:"output"`
	Replaced     bool        `json:"replaced"`
	Rounds       int64       `json:"rounds"`
	Samples      int64       `json:"samples"`
	Nodes        proof.Nodes `json:"nodes"`
	Seconds      float64     `json:"seconds"`
	TotalSeconds float64     `json:"total_seconds"`
}

func trainCommand(c *call.Call) *cobra.Command {
	var limits call.SearchFlags
	var training solverctl.Training
	command := &cobra.Command{
		Use:   "train",
		Short: "Train a net for the prover, or go on training it",
		Long: `Train learns from the prover's own searches, on every core. The net in FILE is replaced only by one that beats it in a match.
The rest of the work is kept in the folder FILE.work: stop at any time, and the same command goes on from there.`,
		Example: `  lastpiece train --time 1h -o my.net
  lastpiece prove --moves "e3 f5" --net my.net`,
		Args: call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			return runTrain(command.Context(), c, training, limits)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&training.Output, "output", "o", "", "the net's `FILE`")
	flags.Func("variant", "the `NAME` of the game: antichess or atomic (default: antichess)", call.Into(&training.Variant, board.ParseVariant))
	flags.StringArrayVar(&training.LineFiles, "lines", nil, "also learn from this `FILE` of winning lines in UCI moves; may be repeated")
	flags.Uint64Var(&training.Seed, "seed", 1, "the `NUMBER` from which the first weights and the positions are drawn")
	limits.AddTo(command)
	flags.Lookup("memory").Usage = "keep this `SIZE` of samples, in memory and on disk (default: 1 GiB)"
	flags.Lookup("net").Usage = "start a new training from the net in this `FILE` (default: from nothing)"
	call.Require(command, "output")
	return command
}

func runTrain(ctx context.Context, c *call.Call, training solverctl.Training, limits call.SearchFlags) error {
	ctx, cancel := limits.Limit(ctx)
	defer cancel()
	started := time.Now()
	report, err := solverctl.Train(ctx, training, c.RunOptions(limits), func(r train.Report) { c.Notef("%s", describeRound(r)) })
	if err != nil {
		return err
	}
	text := "The net in " + training.Output + " stays: no new one has beaten it in a match yet."
	if report.Saved > 0 {
		text = "Wrote " + training.Output + "."
	} else if report.Rounds == 0 {
		text = "The time was up before the first round."
	}
	return call.Show(c, trainedJSON{
		Output: training.Output, Replaced: report.Saved > 0, Rounds: report.Rounds, Samples: report.Samples, Nodes: report.Nodes,
		Seconds: time.Since(started).Seconds(), TotalSeconds: report.Elapsed.Seconds(),
	}, fmt.Sprintf("%s %s samples in %s of training.", text, humanize.Comma(report.Samples), report.Elapsed.Round(time.Second)))
}

func describeRound(r train.Report) string {
	text := fmt.Sprintf("[%s] %s samples, %d of %d games won; off by %.2f bits in work and %.2f in length; first choice wins %.1f%%",
		r.Elapsed.Round(time.Second), humanize.Comma(r.Samples), r.Won, r.Games, r.ProofError, r.LengthError, 100*r.FirstChoice)
	if r.LinesFirstChoice > 0 {
		text += fmt.Sprintf(", %.1f%% on the lines", 100*r.LinesFirstChoice)
	}
	if r.Match != nil && r.Match.Positions > 0 {
		text += fmt.Sprintf("\nMatch: %.2f times as fast as the saved net, on %d positions", r.Match.Speed(), r.Match.Positions)
	}
	return text
}
