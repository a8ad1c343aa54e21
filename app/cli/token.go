package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

type tokenJSON struct {
	Name  string `json:"name"`
	Token string `json:"token"`
}

type contributorJSON struct {
	Name     string           `json:"name"`
	Nodes    enginepool.Nodes `json:"nodes"`
	Accepted int64            `json:"accepted"`
	Rejected int64            `json:"rejected"`
	Revoked  bool             `json:"revoked"`
}

func (c *call) tokenCommand() *cobra.Command {
	return group(&cobra.Command{Use: "token", Short: "Let people's workers join, and see what they have done"},
		&cobra.Command{
			Use:     "add NAME",
			Short:   "Print a new token for a person, in place of any that they had",
			Example: "  lastpiece token add alice --db e3.db",
			Args:    cobra.ExactArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				return c.withWorkbench(create, func(workbench *solverctl.Workbench) error {
					token, err := workbench.Invite(command.Context(), args[0])
					if errors.Is(err, solverctl.ErrBadName) {
						return wrongCall("%w", err)
					} else if err != nil {
						return err
					}
					return show(c, tokenJSON{args[0], token}, token)
				})
			},
		},
		&cobra.Command{
			Use:     "revoke NAME",
			Short:   "End a person's token, in a running server too",
			Example: "  lastpiece token revoke alice --db e3.db",
			Args:    cobra.ExactArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				return c.withWorkbench(refuse, func(workbench *solverctl.Workbench) error {
					if err := workbench.Revoke(command.Context(), args[0]); err != nil {
						return err
					}
					return c.showContributors(command, workbench)
				})
			},
		},
		&cobra.Command{
			Use:     "list",
			Short:   "List the people, with their accepted and rejected results",
			Example: "  lastpiece token list --db e3.db",
			Args:    cobra.NoArgs,
			RunE: func(command *cobra.Command, _ []string) error {
				return c.withWorkbench(readEmpty, func(workbench *solverctl.Workbench) error { return c.showContributors(command, workbench) })
			},
		})
}

func (c *call) showContributors(command *cobra.Command, workbench *solverctl.Workbench) error {
	credits, err := workbench.Credits(command.Context())
	if err != nil {
		return err
	}
	header := row("Name", "Nodes", "Accepted", "Rejected", "Token")
	return showList(c, credits, header, "Nobody has a token.", func(credit solverctl.Credit) (contributorJSON, string) {
		token := "valid"
		if credit.Revoked {
			token = "revoked"
		}
		return contributorJSON(credit), row(cell(credit.Name), phrase.Rounded(credit.Nodes), phrase.Number(credit.Accepted), phrase.Number(credit.Rejected), token)
	})
}
