package cli

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/wire"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/review"
)

func requestCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	command := &cobra.Command{
		Use:   "request",
		Short: "Ask for an open position to be analysed before the rest",
		Long: `Request puts an open position at the front of the work of the next solve, or of one that is running.
Asking again once it is answered buys a search four times as deep, and after three steps a search of the lines below.`,
		Example: `  lastpiece review request --moves "e3 b6"`,
		Args:    call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.Locate(command.Context(), where)
			if err != nil {
				return err
			}
			return c.WithWorkbench(call.CreateMissing, func(workbench *solverctl.Workbench) error {
				request, err := workbench.Review.RequestAnalysis(command.Context(), target)
				if err != nil {
					return err
				}
				shown, _ := describeRequest(request)
				return call.Show(c, shown, fmt.Sprintf("Request %d is queued: step %d at %s", request.ID, request.Step, call.NameOf(request.Line)))
			})
		},
	}
	where.AddLocatedTo(command)
	return command
}

func requestsCommand(c *call.Call) *cobra.Command {
	return &cobra.Command{
		Use:     "requests",
		Short:   "List the requests for analysis, the next first",
		Example: "  lastpiece review requests",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.WithWorkbench(call.ReadEmpty, func(workbench *solverctl.Workbench) error {
				return showRequests(command.Context(), c, workbench)
			})
		},
	}
}

func frontCommand(c *call.Call) *cobra.Command {
	return requestChangeCommand(c, "front", "Move a request to the front", (*review.Service).PromoteRequest)
}

func withdrawCommand(c *call.Call) *cobra.Command {
	return requestChangeCommand(c, "withdraw", "Take a request out of the queue", (*review.Service).WithdrawRequest)
}

type requestChange func(*review.Service, context.Context, record.RequestID) error

// requestChangeCommand changes one request, and shows the queue as it then stands.
func requestChangeCommand(c *call.Call, name, short string, change requestChange) *cobra.Command {
	return &cobra.Command{
		Use:     name + " ID",
		Short:   short,
		Example: "  lastpiece review " + name + " 2",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			id, err := call.ParseCount[record.RequestID](args[0], math.MaxInt64)
			if err != nil {
				return call.Wrong("%q is not a request's number, as review requests lists them", args[0])
			}
			return c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) error {
				if err := change(workbench.Review, command.Context(), id); err != nil {
					return err
				}
				return showRequests(command.Context(), c, workbench)
			})
		},
	}
}

func showRequests(ctx context.Context, c *call.Call, workbench *solverctl.Workbench) error {
	requests, err := workbench.Review.Requests(ctx)
	if err != nil {
		return err
	}
	return call.ShowList(c, requests, call.Row("Id", "Step", "Author", "Winner", "Position"), "There are no requests.", describeRequest)
}

func describeRequest(request record.Request) (wire.Request, string) {
	return wire.RequestOf(request),
		call.Row(fmt.Sprint(request.ID), fmt.Sprint(request.Step), call.Cell(request.Author), request.Winner.Title(), call.NameOf(request.Line))
}
