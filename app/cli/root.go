package cli

import "github.com/spf13/cobra"

func (c *call) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "lastpiece",
		Long:              "Lastpiece proves antichess and atomic positions won, and makes the win as short as it can.",
		Version:           c.Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: c.accept,
	}
	root.SetIn(c.Input)
	root.SetOut(c.Output)
	root.SetErr(c.Errors)
	root.SetVersionTemplate("lastpiece {{.Version}}\n")
	c.globalFlags.addTo(root)
	root.AddCommand(c.commands()...)
	return root
}

// accept makes the checks that cobra would leave until later, so that all of its complaints count as wrong calls.
func (c *call) accept(command *cobra.Command, _ []string) error {
	if err := command.ValidateRequiredFlags(); err != nil {
		return err
	}
	err := command.ValidateFlagGroups()
	c.accepted = err == nil
	return err
}
