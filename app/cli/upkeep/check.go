package upkeep

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/facts"
)

type checkupJSON struct {
	OK         bool            `json:"ok"`
	Damage     []string        `json:"damage"`
	Unreadable int             `json:"unreadable"`
	Positions  board.Positions `json:"positions"`
	Wrong      []wrongWinJSON  `json:"wrong"`
	Unchecked  int64           `json:"unchecked"`
	Reopened   int             `json:"reopened"`
	Corrected  int             `json:"corrected"`
	Backup     string          `json:"backup,omitempty"`
}

type wrongWinJSON struct {
	Variant string      `json:"variant"`
	FEN     string      `json:"fen"`
	Move    string      `json:"move,omitempty"`
	Plies   board.Plies `json:"plies"`
	Why     string      `json:"why"`
}

// CheckCommand is `check`.
func CheckCommand(c *call.Call) *cobra.Command {
	var options facts.CheckOptions
	command := &cobra.Command{
		Use:   "check",
		Short: "Check the whole database, and reopen what rests on a wrong fact",
		Long: `Check tests the file's integrity, and holds every proven win in it to the second move generator.
If one is wrong, it keeps a backup, drops that win and all that rests on it, and leaves the rest for solve to close.
The exit status is 0 only if nothing was amiss.`,
		Example: "  lastpiece check\n  lastpiece check --db e3.db --dry-run",
		Args:    noFiles,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) error {
				reached, stop := c.WatchStages()
				options.Progress = reached
				checkup, err := workbench.Facts.Check(command.Context(), options)
				stop()
				if err != nil && !errors.Is(err, solverctl.ErrLocked) {
					return err
				}
				if shown := call.Show(c, checkupAsJSON(checkup), checkupAsText(checkup)); shown != nil || checkup.Sound() {
					return shown
				}
				return cmp.Or(err, call.ErrRejected)
			})
		},
	}
	command.Flags().BoolVarP(&options.DryRun, "dry-run", "n", false, "only report, and repair nothing")
	c.AddMemoryFlag(command)
	return command
}

func checkupAsJSON(checkup facts.Checkup) checkupJSON {
	shown := checkupJSON{
		OK: checkup.Sound(), Damage: append([]string{}, checkup.Damage...), Unreadable: checkup.Unreadable,
		Positions: checkup.Positions, Wrong: []wrongWinJSON{}, Unchecked: checkup.Unchecked,
		Reopened: checkup.Reopened, Corrected: checkup.Corrected, Backup: checkup.Copy,
	}
	for _, wrong := range checkup.Wrong {
		shown.Wrong = append(shown.Wrong, wrongWinJSON{wrong.Position.Variant().String(), wrong.Position.FEN(), wire.UCI(wrong.Move), wrong.Plies, wrong.Why})
	}
	return shown
}

// mostWrongShown keeps the text to a screen. The JSON has them all.
const mostWrongShown = 10

func checkupAsText(checkup facts.Checkup) string {
	var text strings.Builder
	if len(checkup.Damage) > 0 {
		fmt.Fprintf(&text, "The file is damaged, and was left as it is:\n  %s\n", strings.Join(checkup.Damage, "\n  "))
		return text.String() + "Go back to a backup. Without one, \".recover\" in the sqlite3 program may save much of it."
	}
	if checkup.Sound() {
		return fmt.Sprintf("The file is whole, and the proven wins of %s hold.", display.Counted(checkup.Positions, "position"))
	}
	if checkup.Unreadable > 0 {
		fmt.Fprintf(&text, "%s cannot be read.\n", display.Counted(checkup.Unreadable, "stored fact"))
	}
	if len(checkup.Wrong) > 0 {
		fmt.Fprintf(&text, "Found %s in %s:\n", display.Counted(len(checkup.Wrong), "wrong win"), display.Counted(checkup.Positions, "position"))
	}
	for _, wrong := range checkup.Wrong[:min(len(checkup.Wrong), mostWrongShown)] {
		fmt.Fprintf(&text, "  %s, said to win in %s: %s\n", call.NameOf(board.Line{Start: wrong.Position}), display.Counted(wrong.Plies, "ply"), wrong.Why)
	}
	if checkup.Unchecked > 0 {
		fmt.Fprintf(&text, "%s could not be checked: %v\n", display.Counted(checkup.Unchecked, "win"), checkup.Lacking)
	}
	if checkup.Copy != "" {
		fmt.Fprintf(&text, "Reopened %s and corrected %d; solve works on what is open.\nThe file as it was: %s\n",
			display.Counted(checkup.Reopened, "position"), checkup.Corrected, checkup.Copy)
	} else if checkup.NeedsRepair() {
		text.WriteString("Nothing was changed. To repair it, stop any run and give check without --dry-run.\n")
	}
	return text.String()
}
