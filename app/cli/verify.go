package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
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

func (c *call) verifyCommand() *cobra.Command {
	var where positionFlags
	command := &cobra.Command{
		Use:   "verify [FILE]",
		Short: "Check a stored solution or a certificate against every defence",
		Long: `Verify replays a solution with a second move generator, written apart from the prover's.
It checks the certificate FILE, or without one the solution in the database.`,
		Example: `  lastpiece verify --moves "1. e4"
  lastpiece verify e4.txt.gz --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			if len(files) > 0 {
				return c.verifyFile(command.Context(), files[0], where)
			}
			target, err := c.locate(command.Context(), where)
			if errors.As(err, new(wrongCallError)) {
				return err
			}
			var verification solverctl.Verification
			if err == nil {
				verification, err = c.verify(command.Context(), target)
			}
			return c.showVerification(verification, err)
		},
	}
	where.addLocatedTo(command)
	return command
}

func (c *call) verify(ctx context.Context, target solverctl.Target) (verification solverctl.Verification, err error) {
	reached, stop := c.watchWalk("checking")
	defer stop()
	err = c.withWorkbench(refuse, func(workbench *solverctl.Workbench) error {
		verification, err = workbench.Verify(ctx, target, reached)
		return err
	})
	return verification, err
}

func (c *call) verifyFile(ctx context.Context, path string, where positionFlags) error {
	variantGiven := where.variantGiven
	where.variantGiven = false
	if where.given() {
		return wrongCall("give the certificate %q or a position, not both; moves go in quotes", path)
	}
	reached, stop := c.watchWalk("checking")
	verification, err := solverctl.VerifyFile(ctx, path, reached)
	stop()
	if stated := verification.Root.Variant(); err == nil && variantGiven && stated != where.variant {
		verification.OK, verification.Why = false, fmt.Sprintf("the certificate is for %s, and --variant says %s", stated, where.variant)
	}
	return c.showVerification(verification, err)
}

func (c *call) showVerification(verification solverctl.Verification, err error) error {
	switch {
	case err != nil && c.json:
		// A script that reads "ok" gets an answer even when the check could not be made.
		return errors.Join(err, show(c, rejectedJSON{Why: err.Error()}, ""))
	case err != nil:
		return err
	case !verification.OK:
		return cmp.Or(show(c, rejectedJSON{Why: verification.Why}, "Rejected: "+cell(verification.Why)), errRejected)
	}
	root := verification.Root
	accepted := acceptedJSON{
		OK: true, Variant: root.Variant().String(), FEN: root.FEN(), Winner: verification.Winner.String(),
		Plies: verification.Plies, Positions: verification.Positions,
	}
	return show(c, accepted, fmt.Sprintf("Verified: %s wins by #%d against every defence (%s, %s)\nfrom %s",
		verification.Winner.Title(), root.EndsOnMove(verification.Plies),
		phrase.Counted(verification.Plies, "ply"), phrase.Counted(verification.Positions, "position"), named(board.Line{Start: root})))
}
