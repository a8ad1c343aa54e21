package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/board/proof"
	"lastpiece/solverctl/tables"
)

// planFlags have generate choose its tables for a position.
type planFlags struct {
	wanted, listOnly bool
	where            call.PositionFlags
	sample, budget   time.Duration
}

func (f *planFlags) addTo(command *cobra.Command) {
	f.sample, f.budget = 20*time.Second, 10*time.Minute
	flags := command.Flags()
	flags.BoolVar(&f.wanted, "for", false, "build the tables that would save the most in a search from the position that the next flags give")
	f.where.AddLocatedTo(command)
	flags.Func("sample", "with --for, search for this `DURATION` to see where the work goes (default: 20s)", call.Into(&f.sample, call.ParseDuration))
	flags.Func("budget", "with --for, choose tables that take about this `DURATION` to build (default: 10m)", call.Into(&f.budget, call.ParseDuration))
	flags.BoolVar(&f.listOnly, "list", false, "with --for, only list the tables")
}

// check refuses flags that would be ignored.
func (f *planFlags) check(command *cobra.Command, names []string) error {
	if f.wanted && (len(names) > 0 || command.Flags().Changed("pieces")) {
		return call.Wrong(`--for chooses the tables itself, for a position such as --moves "e3 b6" or --solution NAME`)
	}
	for _, flag := range []string{"fen", "moves", "winner", "solution", "sample", "budget", "list"} {
		if !f.wanted && command.Flags().Changed(flag) {
			return call.Wrong("--%s goes with --for", flag)
		}
	}
	return nil
}

type plannedJSON struct {
	Material string      `json:"material"`
	Files    int         `json:"files"`
	Nodes    proof.Nodes `json:"nodes"`
	Share    float64     `json:"share"`
	Seconds  float64     `json:"seconds"`
	Bytes    uint64      `json:"bytes"`
}

func (f *planFlags) plan(ctx context.Context, c *call.Call, folder *tables.Folder) (tables.Plan, error) {
	target, err := c.Locate(ctx, f.where)
	if err != nil {
		return tables.Plan{}, err
	}
	shown := c.StartProgress()
	defer shown.Stop()
	shown.Setf("searching, to see where the work goes")
	return folder.PlanFor(ctx, target.Line.End(), target.Winner, f.sample, f.budget)
}

func describePlan(plan tables.Plan) (listed []plannedJSON, text string) {
	listed = []plannedJSON{}
	if len(plan.Tables) == 0 {
		return listed, fmt.Sprintf("No table that fits the budget would save a thousandth of the %s nodes searched.", display.Rounded(plan.Nodes))
	}
	lines := []string{fmt.Sprintf("Of %s nodes searched, these tables would save the most for their cost:", display.Rounded(plan.Nodes))}
	for _, p := range plan.Tables {
		share := float64(p.Nodes) / float64(plan.Nodes)
		listed = append(listed, plannedJSON{p.Material.String(), p.Files, p.Nodes, share, p.Time.Seconds(), uint64(p.Size)})
		lines = append(lines, fmt.Sprintf("  %-6s %5.1f%%  %s, about %s and %s",
			p.Material, 100*share, display.Counted(p.Files, "file"), display.Duration(p.Time), humanize.Bytes(uint64(p.Size))))
	}
	return listed, strings.Join(lines, "\n")
}
