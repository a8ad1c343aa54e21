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
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/review"
)

type reviewJSON struct {
	wire.Place
	Solution      string          `json:"solution,omitempty"`
	Reason        record.Reason   `json:"reason,omitempty"`
	Text          string          `json:"text,omitempty"`
	Share         float64         `json:"share"`
	Entered       time.Time       `json:"entered,omitzero"`
	Move          string          `json:"move,omitempty"`
	Effort        proof.Nodes     `json:"effort"`
	Candidates    []candidateJSON `json:"candidates"`
	Scores        []scoreJSON     `json:"scores"`
	GuideMove     string          `json:"guide_move,omitempty"`
	EngineMove    string          `json:"engine_move,omitempty"`
	Why           string          `json:"why,omitempty"`
	SuggestedMove string          `json:"suggested_move,omitempty"`
}

type candidateJSON struct {
	Move     string      `json:"move"`
	SAN      string      `json:"san"`
	State    string      `json:"state"`
	Effort   proof.Nodes `json:"effort"`
	Estimate proof.Nodes `json:"estimate,omitempty"`
	Score    string      `json:"score,omitempty"`
	Depth    int         `json:"depth,omitempty"`
}

type scoreJSON struct {
	Depth int    `json:"depth"`
	Score string `json:"score"`
}

func reviewCommand(c *call.Call) *cobra.Command {
	return call.Group(&cobra.Command{
		Use:   "review",
		Short: "See where the machine is stuck, and steer it",
		Long: `Review lists the positions where a solve is stuck, and records your decisions.
A decision may be made on any position. A solve that is running notices it within a second.`,
		Example: `  lastpiece review list
  lastpiece review show --moves "e3 b6"
  lastpiece review override --moves "e3 b6" --move a4
  lastpiece review undo`,
	},
		reviewListCommand(c), reviewShowCommand(c),
		approveCommand(c), overrideCommand(c), tryCommand(c), moreTimeCommand(c), skipCommand(c), noteCommand(c),
		undoCommand(c), decisionsCommand(c),
		requestCommand(c), requestsCommand(c), frontCommand(c), withdrawCommand(c),
	)
}

func reviewListCommand(c *call.Call) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the queue, first the position on which the most waits",
		Example: "  lastpiece review list --json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.WithWorkbench(call.ReadEmpty, func(workbench *solverctl.Workbench) error {
				reviews, err := workbench.Review.Queue(command.Context())
				if err != nil {
					return err
				}
				header := call.Row("Waiting", "Reason", "Winner", "Trying", "Nodes", "Position")
				return call.ShowList(c, reviews, header, "Nothing waits for review.", func(review review.Entry) (reviewJSON, string) {
					return reviewAsJSON(review), call.Row(fmt.Sprintf("%.0f%%", 100*review.Share), string(review.Reason),
						review.Target.Winner.Title(), san(review.Target.Line, review.Move), display.Nodes(review.Effort), call.NameOf(review.Target.Line))
				})
			})
		},
	}
}

func reviewShowCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	command := &cobra.Command{
		Use:     "show",
		Short:   "Show a position's candidate moves, with their scores and the effort spent",
		Example: `  lastpiece review show --moves "e3 b6"`,
		Args:    call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.LocateForMover(command.Context(), where)
			if err != nil {
				return err
			}
			return c.WithWorkbench(call.ReadEmpty, func(workbench *solverctl.Workbench) error {
				review, err := workbench.Review.Candidates(command.Context(), target)
				if err != nil {
					return err
				}
				return call.Show(c, reviewAsJSON(review), reviewAsText(review))
			})
		},
	}
	where.AddStoredTo(command)
	return command
}

func reviewAsJSON(review review.Entry) reviewJSON {
	shown := reviewJSON{
		Place: wire.PlaceOf(review.Target.Line, review.Target.Winner), Solution: review.Target.Solution,
		Reason: review.Reason, Text: review.Text, Share: review.Share, Entered: review.Entered,
		Move: wire.UCI(review.Move), Effort: review.Effort, Candidates: []candidateJSON{}, Scores: []scoreJSON{},
		GuideMove: wire.UCI(review.GuideMove), EngineMove: wire.UCI(review.EngineMove), Why: review.Why,
		SuggestedMove: wire.UCI(review.SuggestedMove),
	}
	for _, candidate := range review.Candidates {
		shown.Candidates = append(shown.Candidates, candidateJSON{
			Move: wire.UCI(candidate.Move), SAN: candidate.SAN, State: candidate.State.String(),
			Effort: candidate.Effort, Estimate: candidate.Estimate, Score: candidate.Score, Depth: candidate.Depth,
		})
	}
	for _, point := range review.Scores {
		shown.Scores = append(shown.Scores, scoreJSON{point.Depth, point.Score})
	}
	return shown
}

func reviewAsText(review review.Entry) string {
	position := review.Target.Line.End()
	lines := []string{call.NameOf(review.Target.Line), "", diagram(&position)}
	if review.Text != "" {
		lines = append(lines, call.Cell(review.Text), "")
	}
	if review.Why != "" {
		moves := "The guide plays " + position.SAN(review.GuideMove)
		if review.EngineMove != board.NoMove {
			moves += ", and the engine " + position.SAN(review.EngineMove)
		}
		lines = append(lines, moves+". "+review.Why, "")
	}
	lines = append(lines, call.Row("Move", "Result", "Score", "Nodes", "Left to prove", ""))
	for _, candidate := range review.Candidates {
		score, remark := candidate.Score, ""
		if candidate.Depth > 0 {
			score += fmt.Sprintf(" at depth %d", candidate.Depth)
		}
		switch candidate.Move {
		case review.Move:
			remark = "chosen"
		case review.SuggestedMove:
			remark = "suggested"
		}
		lines = append(lines, call.Row(candidate.SAN, candidate.State.String(), score, display.Nodes(candidate.Effort), display.Nodes(candidate.Estimate), remark))
	}
	var scores []string
	for _, point := range review.Scores {
		scores = append(scores, fmt.Sprintf("%d: %s", point.Depth, point.Score))
	}
	if len(scores) > 0 {
		lines = append(lines, "", "Score by depth: "+strings.Join(scores, ", "))
	}
	return strings.Join(lines, "\n")
}

// san writes a move from the end of a line, and nothing for no move.
func san(line board.Line, move board.Move) string {
	if move == board.NoMove {
		return ""
	}
	position := line.End()
	return position.SAN(move)
}
