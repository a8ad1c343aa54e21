package cli

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"lastpiece/app/wire"
	"lastpiece/solverctl"
)

func (c *call) requestCommand() *cobra.Command {
	var where positionFlags
	command := &cobra.Command{
		Use:   "request",
		Short: "Ask for an open position to be analysed before the rest",
		Long: `Request puts an open position at the front of the work of the next solve, or of one that is running.
Asking again once it is answered buys a search four times as deep, and after three steps a search of the lines below.`,
		Example: `  lastpiece review request --moves "e3 b6"`,
		Args:    noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.locate(command.Context(), where)
			if err != nil {
				return err
			}
			return c.withWorkbench(create, func(workbench *solverctl.Workbench) error {
				request, err := workbench.RequestAnalysis(command.Context(), target)
				if err != nil {
					return err
				}
				shown, _ := describeRequest(request)
				return show(c, shown, fmt.Sprintf("Request %d is queued: step %d at %s", request.ID, request.Step, named(request.Line)))
			})
		},
	}
	where.addLocatedTo(command)
	return command
}

func (c *call) requestsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "requests",
		Short:   "List the requests for analysis, the next first",
		Example: "  lastpiece review requests",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.withWorkbench(readEmpty, func(workbench *solverctl.Workbench) error {
				return c.showRequests(command.Context(), workbench)
			})
		},
	}
}

func (c *call) frontCommand() *cobra.Command {
	return c.requestChangeCommand("front", "Move a request to the front", (*solverctl.Workbench).PromoteRequest)
}

func (c *call) withdrawCommand() *cobra.Command {
	return c.requestChangeCommand("withdraw", "Take a request out of the queue", (*solverctl.Workbench).WithdrawRequest)
}

type requestChange func(*solverctl.Workbench, context.Context, solverctl.RequestID) error

// requestChangeCommand changes one request, and shows the queue as it then stands.
func (c *call) requestChangeCommand(name, short string, change requestChange) *cobra.Command {
	return &cobra.Command{
		Use:     name + " ID",
		Short:   short,
		Example: "  lastpiece review " + name + " 2",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			id, err := parseCount[solverctl.RequestID](args[0], math.MaxInt64)
			if err != nil {
				return wrongCall("%q is not a request's number, as review requests lists them", args[0])
			}
			return c.withWorkbench(refuse, func(workbench *solverctl.Workbench) error {
				if err := change(workbench, command.Context(), id); err != nil {
					return err
				}
				return c.showRequests(command.Context(), workbench)
			})
		},
	}
}

func (c *call) showRequests(ctx context.Context, workbench *solverctl.Workbench) error {
	requests, err := workbench.Requests(ctx)
	if err != nil {
		return err
	}
	return showList(c, requests, row("Id", "Step", "Author", "Winner", "Position"), "There are no requests.", describeRequest)
}

func describeRequest(request solverctl.Request) (wire.Request, string) {
	return wire.RequestOf(request),
		row(fmt.Sprint(request.ID), fmt.Sprint(request.Step), cell(request.Author), request.Winner.Title(), named(request.Line))
}
