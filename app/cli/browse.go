package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl/audit"
)

type browseJSON struct {
	FEN     string       `json:"fen"`
	Winner  string       `json:"winner"`
	Prolog  string       `json:"prolog"`
	Records int64        `json:"records"`
	Moves   []branchJSON `json:"moves"`
}

type branchJSON struct {
	Move     string `json:"move"`
	SAN      string `json:"san"`
	Size     int64  `json:"size"`
	Unsolved bool   `json:"unsolved,omitempty"`
}

func browseCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	command := &cobra.Command{
		Use:   "browse FILE",
		Short: "Show the moves of a Watkins proof in a position, with their sizes",
		Long: `Browse looks a position up in a Watkins proof (.done, .proof or .rev, also .bz2) without loading the file.
Without --moves it shows the position at which the proof begins. Nothing is checked or stored.`,
		Example: `  lastpiece browse e3c5.rev
  lastpiece browse e3c5.rev --moves "1. e3 c5 2. Bb5 c4"`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			var asked *board.Line
			if command.Flags().Changed("moves") {
				line, err := where.Line()
				if err != nil {
					return err
				}
				asked = &line
			}
			return runBrowse(command.Context(), c, files[0], asked)
		},
	}
	command.Flags().StringVar(&where.Moves, "moves", "", "the `MOVES` from the initial position (default: the proof's prolog)")
	return command
}

func runBrowse(ctx context.Context, c *call.Call, path string, asked *board.Line) (err error) {
	shown := c.StartProgress()
	defer shown.Stop()
	shown.Setf("unpacking")
	proof, err := audit.OpenProofFile(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, proof.Close()) }()
	root := proof.Root()
	line := *cmp.Or(asked, &root.Line)
	shown.Setf("counting")
	branches, err := proof.Branches(ctx, line)
	shown.Stop()
	if err != nil {
		return err
	}

	position := line.End()
	result := browseJSON{position.FEN(), root.Winner.String(), root.Line.String(), proof.Records(), []branchJSON{}}
	text := []string{fmt.Sprintf("A proof for %s of %s, from %s", root.Winner.Title(), display.Counted(proof.Records(), "record"), call.NameOf(root.Line))}
	if asked != nil {
		text = append(text, "At "+call.NameOf(line))
	}
	if len(branches) == 0 {
		text = append(text, "The proof has no move here.")
	} else {
		text = append(text, "", call.Row("Move", "Size", ""))
	}
	for _, branch := range branches {
		result.Moves = append(result.Moves, branchJSON{wire.UCI(branch.Move), position.SAN(branch.Move), int64(branch.Size), branch.Unsolved})
		remark := ""
		if branch.Unsolved {
			remark = "not solved"
		}
		text = append(text, call.Row(position.SAN(branch.Move), display.Number(branch.Size), remark))
	}
	return call.Show(c, result, strings.Join(text, "\n"))
}
