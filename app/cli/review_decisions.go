package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
)

const (
	decisionHeader = "Id\tTime\tAuthor\tDecision\tPosition"
	// shortIDLength is enough of an id for undo to tell it from a lifetime of others.
	shortIDLength = 8
)

type decisionJSON struct {
	ID     solverctl.DecisionID `json:"id"`
	Time   time.Time            `json:"time"`
	Author string               `json:"author"`
	Action solverctl.Action     `json:"action"`
	wire.Place
	Move   string               `json:"move,omitempty"`
	Plies  board.Plies          `json:"plies,omitempty"`
	Text   string               `json:"text,omitempty"`
	Undoes solverctl.DecisionID `json:"undoes,omitempty"`
	Undone bool                 `json:"undone"`
}

func (c *call) decisionsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "decisions",
		Short:   "List every decision, the oldest first",
		Example: "  lastpiece review decisions",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.withWorkbench(readEmpty, func(workbench *solverctl.Workbench) error {
				decisions, err := workbench.Decisions(command.Context())
				if err != nil {
					return err
				}
				return showList(c, decisions, decisionHeader, "There are no decisions.", describeDecision)
			})
		},
	}
}

func (c *call) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "undo [ID]",
		Short: "Take back the latest decision, or the one whose id starts with ID",
		Example: `  lastpiece review undo
  lastpiece review undo o3ecx6q7`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, id []string) error {
			return c.withWorkbench(refuse, func(workbench *solverctl.Workbench) error {
				decision, err := workbench.Undo(command.Context(), solverctl.DecisionID(strings.Join(id, "")))
				if err != nil {
					return err
				}
				return c.showDecision("Took back", decision)
			})
		},
	}
}

func (c *call) showDecision(verb string, decision solverctl.Decision) error {
	shown, _ := describeDecision(decision)
	return show(c, shown, fmt.Sprintf("%s %s: %s at %s", verb, shortID(decision.ID), ruling(decision), named(decision.Line)))
}

func describeDecision(decision solverctl.Decision) (decisionJSON, string) {
	shown := decisionJSON{
		ID: decision.ID, Time: decision.Time, Author: decision.Author, Action: decision.Action,
		Place: wire.PlaceOf(decision.Line, decision.Winner),
		Move:  wire.UCI(decision.Move), Plies: decision.Plies, Text: decision.Text, Undoes: decision.Undoes, Undone: decision.Undone,
	}
	what := ruling(decision)
	if decision.Undone {
		what += " (undone)"
	}
	return shown, row(shortID(decision.ID), decision.Time.Local().Format(time.DateTime), cell(decision.Author), what, named(decision.Line))
}

func ruling(decision solverctl.Decision) string {
	parts := []string{string(decision.Action), san(decision.Line, decision.Move), shortID(decision.Undoes)}
	if decision.Plies > 0 {
		parts = append(parts, "assuming "+phrase.Counted(decision.Plies, "ply"))
	}
	if decision.Text != "" {
		parts = append(parts, `"`+cell(decision.Text)+`"`)
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func shortID(id solverctl.DecisionID) string { return cell(fmt.Sprintf("%.*s", shortIDLength, id)) }
