package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
)

const (
	decisionHeader = "Id\tTime\tAuthor\tDecision\tPosition"
	// shortIDLength is enough of an id for undo to tell it from a lifetime of others.
	shortIDLength = 8
)

type decisionJSON struct {
	ID     record.DecisionID `json:"id"`
	Time   time.Time         `json:"time"`
	Author string            `json:"author"`
	Action record.Action     `json:"action"`
	wire.Place
	Move   string            `json:"move,omitempty"`
	Plies  board.Plies       `json:"plies,omitempty"`
	Text   string            `json:"text,omitempty"`
	Undoes record.DecisionID `json:"undoes,omitempty"`
	Undone bool              `json:"undone"`
}

func decisionsCommand(c *call.Call) *cobra.Command {
	return &cobra.Command{
		Use:     "decisions",
		Short:   "List every decision, the oldest first",
		Example: "  lastpiece review decisions",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.WithWorkbench(call.ReadEmpty, func(workbench *solverctl.Workbench) error {
				decisions, err := workbench.Review.Decisions(command.Context())
				if err != nil {
					return err
				}
				return call.ShowList(c, decisions, decisionHeader, "There are no decisions.", describeDecision)
			})
		},
	}
}

func undoCommand(c *call.Call) *cobra.Command {
	return &cobra.Command{
		Use:   "undo [ID]",
		Short: "Take back the latest decision, or the one whose id starts with ID",
		Example: `  lastpiece review undo
  lastpiece review undo o3ecx6q7`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, id []string) error {
			return c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) error {
				decision, err := workbench.Review.Undo(command.Context(), record.DecisionID(strings.Join(id, "")))
				if err != nil {
					return err
				}
				return showDecision(c, "Took back", decision)
			})
		},
	}
}

func showDecision(c *call.Call, verb string, decision record.Decision) error {
	shown, _ := describeDecision(decision)
	return call.Show(c, shown, fmt.Sprintf("%s %s: %s at %s", verb, shortID(decision.ID), ruling(decision), call.NameOf(decision.Line)))
}

func describeDecision(decision record.Decision) (decisionJSON, string) {
	shown := decisionJSON{
		ID: decision.ID, Time: decision.Time, Author: decision.Author, Action: decision.Action,
		Place: wire.PlaceOf(decision.Line, decision.Winner),
		Move:  wire.UCI(decision.Move), Plies: decision.Plies, Text: decision.Text, Undoes: decision.Undoes, Undone: decision.Undone,
	}
	what := ruling(decision)
	if decision.Undone {
		what += " (undone)"
	}
	return shown, call.Row(shortID(decision.ID), decision.Time.Local().Format(time.DateTime), call.Cell(decision.Author), what, call.NameOf(decision.Line))
}

func ruling(decision record.Decision) string {
	parts := []string{string(decision.Action), san(decision.Line, decision.Move), shortID(decision.Undoes)}
	if decision.Plies > 0 {
		parts = append(parts, "assuming "+display.Counted(decision.Plies, "ply"))
	}
	if decision.Text != "" {
		parts = append(parts, `"`+call.Cell(decision.Text)+`"`)
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func shortID(id record.DecisionID) string { return call.Cell(fmt.Sprintf("%.*s", shortIDLength, id)) }
