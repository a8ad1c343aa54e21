package sharing

import (
	"errors"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/board/proof"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/team"
)

type tokenJSON struct {
	Name  string `json:"name"`
	Token string `json:"token"`
}

type contributorJSON struct {
	Name     string      `json:"name"`
	Nodes    proof.Nodes `json:"nodes"`
	Accepted int64       `json:"accepted"`
	Rejected int64       `json:"rejected"`
	Revoked  bool        `json:"revoked"`
}

func TokenCommand(c *call.Call) *cobra.Command {
	return call.Group(&cobra.Command{Use: "token", Short: "Let people's workers join, and see what they have done"},
		&cobra.Command{
			Use:     "add NAME",
			Short:   "Print a new token for a person, in place of any that they had",
			Example: "  lastpiece token add alice --db e3.db",
			Args:    cobra.ExactArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				return c.WithWorkbench(call.CreateMissing, func(workbench *solverctl.Workbench) error {
					token, err := workbench.Team.Invite(command.Context(), args[0])
					if errors.Is(err, solution.ErrBadName) {
						return call.Wrong("%w", err)
					} else if err != nil {
						return err
					}
					return call.Show(c, tokenJSON{args[0], token}, token)
				})
			},
		},
		&cobra.Command{
			Use:     "revoke NAME",
			Short:   "End a person's token, in a running server too",
			Example: "  lastpiece token revoke alice --db e3.db",
			Args:    cobra.ExactArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				return c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) error {
					if err := workbench.Team.Revoke(command.Context(), args[0]); err != nil {
						return err
					}
					return showContributors(c, command, workbench)
				})
			},
		},
		&cobra.Command{
			Use:     "list",
			Short:   "List the people, with their accepted and rejected results",
			Example: "  lastpiece token list --db e3.db",
			Args:    cobra.NoArgs,
			RunE: func(command *cobra.Command, _ []string) error {
				return c.WithWorkbench(call.ReadEmpty, func(workbench *solverctl.Workbench) error { return showContributors(c, command, workbench) })
			},
		})
}

func showContributors(c *call.Call, command *cobra.Command, workbench *solverctl.Workbench) error {
	credits, err := workbench.Team.Credits(command.Context())
	if err != nil {
		return err
	}
	header := call.Row("Name", "Nodes", "Accepted", "Rejected", "Token")
	return call.ShowList(c, credits, header, "Nobody has a token.", func(credit team.Credit) (contributorJSON, string) {
		token := "valid"
		if credit.Revoked {
			token = "revoked"
		}
		return contributorJSON(credit), call.Row(call.Cell(credit.Name), display.Rounded(credit.Nodes), display.Number(credit.Accepted), display.Number(credit.Rejected), token)
	})
}
