package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/solution"
)

type acceptedJSON struct {
	OK        bool            `json:"ok"`
	Variant   string          `json:"variant"`
	FEN       string          `json:"fen"`
	Winner    string          `json:"winner"`
	Plies     board.Plies     `json:"plies"`
	Positions board.Positions `json:"positions"`
}

type rejectedJSON struct {
	OK  bool   `json:"ok"`
	Why string `json:"why"`
}

func verifyCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	command := &cobra.Command{
		Use:   "verify [FILE]",
		Short: "Check a stored solution or a certificate against every defence",
		Long: `Verify replays a solution with a second move generator, written apart from the prover's.
It checks the certificate FILE, or without one the solution in the database.
Of an unfinished solution it checks the replies that are proven, names the others, and fails.`,
		Example: `  lastpiece verify --moves "1. e4"
  lastpiece verify e4.txt.gz --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			if len(files) > 0 {
				return verifyFile(command.Context(), c, files[0], where)
			}
			target, err := c.Locate(command.Context(), where)
			if errors.As(err, new(call.WrongError)) {
				return err
			}
			if err != nil {
				return showVerification(c, solution.Verification{}, err)
			}
			return runVerify(command.Context(), c, target)
		},
	}
	where.AddLocatedTo(command)
	c.AddMemoryFlag(command)
	return command
}

func runVerify(ctx context.Context, c *call.Call, target solution.Target) error {
	reached, stop := c.WatchWalk("checking")
	var verified openwork.Verified
	err := c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) (err error) {
		verified, err = workbench.OpenWork.Verify(ctx, target, reached)
		return err
	})
	stop()
	if err != nil || !verified.Last.OK || len(verified.Replies) == 0 {
		return showVerification(c, verified.Last, err)
	}
	return showUnfinished(c, target, verified.Parts, verified.Replies)
}

// unfinishedJSON is never OK.
type unfinishedJSON struct {
	rejectedJSON
	Closed []closedReplyJSON `json:"closed"`
	Open   []string          `json:"open"`
}

type closedReplyJSON struct {
	Move      string          `json:"move"`
	SAN       string          `json:"san"`
	Plies     board.Plies     `json:"plies"`
	Positions board.Positions `json:"positions"`
}

func showUnfinished(c *call.Call, target solution.Target, parts openwork.Parts, replies []solution.Verification) error {
	notProven := fmt.Errorf("the win for %s is %w; still open: %s", target.Winner.Title(), solution.ErrNotProven, parts.OpenText())
	shown, fork := unfinishedJSON{rejectedJSON: rejectedJSON{Why: notProven.Error()}, Open: wire.OpenReplies(target.Line, parts)}, parts.Fork.End()
	text := fmt.Sprintf("Verified: %d of %d replies to %s\n", len(replies), len(replies)+len(parts.Open), call.NameOf(parts.Fork))
	for i, reply := range replies {
		move := parts.Closed[i]
		shown.Closed = append(shown.Closed, closedReplyJSON{move.String(), fork.SAN(move), reply.Plies, reply.Positions})
		text += call.Row("  "+fork.NumberedSAN(move), fmt.Sprintf("#%d", reply.Root.EndsOnMove(reply.Plies)), display.Counted(reply.Positions, "position")) + "\n"
	}
	return cmp.Or(call.Show(c, shown, text), notProven)
}

func verifyFile(ctx context.Context, c *call.Call, path string, where call.PositionFlags) error {
	variantGiven := where.VariantGiven
	where.VariantGiven = false
	if where.Given() {
		return call.Wrong("give the certificate %q or a position, not both; moves go in quotes", path)
	}
	reached, stop := c.WatchWalk("checking")
	verification, err := solution.VerifyFile(ctx, path, c.RunOptions(call.SearchFlags{}).SpillLimits(path), reached)
	stop()
	if stated := verification.Root.Variant(); err == nil && variantGiven && stated != where.Variant {
		verification.OK, verification.Why = false, fmt.Sprintf("the certificate is for %s, and --variant says %s", stated, where.Variant)
	}
	return showVerification(c, verification, err)
}

func showVerification(c *call.Call, verification solution.Verification, err error) error {
	switch {
	case err != nil && c.JSON:
		// A script that reads "ok" gets an answer even when the check could not be made.
		return errors.Join(err, call.Show(c, rejectedJSON{Why: err.Error()}, ""))
	case err != nil:
		return err
	case !verification.OK:
		return cmp.Or(call.Show(c, rejectedJSON{Why: verification.Why}, "Rejected: "+call.Cell(verification.Why)), call.ErrRejected)
	}
	root := verification.Root
	accepted := acceptedJSON{
		OK: true, Variant: root.Variant().String(), FEN: root.FEN(), Winner: verification.Winner.String(),
		Plies: verification.Plies, Positions: verification.Positions,
	}
	return call.Show(c, accepted, fmt.Sprintf("Verified: %s wins by #%d against every defence (%s, %s)\nfrom %s",
		verification.Winner.Title(), root.EndsOnMove(verification.Plies),
		display.Counted(verification.Plies, "ply"), display.Counted(verification.Positions, "position"), call.NameOf(board.Line{Start: root})))
}
