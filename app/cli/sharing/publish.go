package sharing

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/enginepool/remote"
	"lastpiece/solverctl"
)

func PublishCommand(c *call.Call) *cobra.Command {
	var platform string
	var withdraw bool
	command := &cobra.Command{
		Use:   "publish engine|worker FILE",
		Short: "Offer an engine or a new build to the workers that take updates",
		Example: `  lastpiece publish engine fairy-stockfish --db e3.db
  lastpiece publish worker lastpiece-headless.exe --platform windows-amd64 --db e3.db
  lastpiece publish engine --withdraw --db e3.db`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			program, err := parseProgram(args[0])
			if err != nil {
				return err
			}
			path := strings.Join(args[1:], "")
			if withdraw != (path == "") {
				return call.Wrong("give either a FILE or --withdraw")
			}
			return c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) error {
				release, err := workbench.Team.Publish(program, strings.ToLower(platform), path)
				if err != nil {
					return err
				}
				if withdraw {
					return call.Show(c, remote.Release{Program: program}, fmt.Sprintf("No %s is published for %s now.", program, platform))
				}
				return call.Show(c, release, fmt.Sprintf("Published the %s for %s, with SHA-256 %s.", program, platform, release.SHA256))
			})
		},
	}
	command.Flags().StringVar(&platform, "platform", remote.Platform, "the system and processor that it runs on, as a `NAME` such as windows-amd64")
	command.Flags().BoolVar(&withdraw, "withdraw", false, "offer none any more; workers keep what they have")
	return command
}
