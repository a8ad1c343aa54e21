package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exchange/watkins"
)

type auditJSON struct {
	OK        bool             `json:"ok"`
	Format    format.Format    `json:"format"`
	Variant   string           `json:"variant"`
	FEN       string           `json:"fen"`
	Line      string           `json:"line"`
	Winner    string           `json:"winner"`
	Plies     board.Plies      `json:"plies"`
	Headline  string           `json:"headline"`
	Size      int64            `json:"size"`
	Unchecked int64            `json:"unchecked"`
	Replies   []auditReplyJSON `json:"replies"`
	DrawCount int64            `json:"draw_count"`
	Draws     []findingJSON    `json:"draws"`
	GapCount  int64            `json:"gap_count"`
	Gaps      []findingJSON    `json:"gaps"`
}

type auditReplyJSON struct {
	Move     string `json:"move"`
	SAN      string `json:"san"`
	Size     int64  `json:"size"`
	Headline string `json:"headline"`
	Draws    int64  `json:"draws"`
	longLineJSON
}

type findingJSON struct {
	Why   string `json:"why"`
	Line  string `json:"line"`
	Moves string `json:"moves"`
	FEN   string `json:"fen"`
}

func auditCommand(c *call.Call) *cobra.Command {
	var moves, study string
	command := &cobra.Command{
		Use:   "audit FILE",
		Short: "Report the longest lines and the 50-move draws of someone's proof",
		Long: `Audit walks a Watkins proof or a certificate. For each reply it gives the size and the longest line, with
endings played out from the endgame tables, and it lists every line that the 50-move rule draws.
The exit status is 0 only if every line was seen to win. To repair a proof, import it and run solve.`,
		Example: `  lastpiece audit e3c5.rev
  lastpiece audit e3c5.rev --moves "1. e3 c5 2. Bb5 c4" -o c4.pgn`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			if err := checkStudyPath(study, files[0]); err != nil {
				return err
			}
			reached, stop := c.WatchWalk("auditing")
			defer stop()
			asked := audit.Options{Progress: reached}
			if moves != "" {
				asked.Below = func(start board.Position) (board.Line, error) {
					line, err := board.ParseLine(start, moves)
					if err != nil {
						return line, call.Wrong("--moves: %w", err)
					}
					return line, nil
				}
			}
			audit, err := audit.File(command.Context(), files[0], c.RunOptions(call.SearchFlags{}), asked)
			stop()
			if err != nil {
				return err
			}
			if err := showAudit(c, audit, study); err != nil || audit.Holds() {
				return err
			}
			return call.ErrRejected
		},
	}
	command.Flags().StringVar(&moves, "moves", "", "audit only what follows these `MOVES`, from the position at which the proof's lines start")
	command.Flags().StringVarP(&study, "output", "o", "", "also write the lines as a study to this `FILE`; - writes only that, to standard output")
	c.AddMemoryFlag(command)
	return command
}

// checkStudyPath fails before the long work, and keeps a slip of the hand from replacing the proof.
func checkStudyPath(study, proof string) error {
	if study == "" || study == call.StandardOutput {
		return nil
	}
	first, _ := os.Stat(study)
	if second, _ := os.Stat(proof); os.SameFile(first, second) {
		return call.Wrong("-o %s would overwrite the proof", study)
	}
	if kind := formatOf(study); kind == format.Book || kind == format.Watkins {
		return call.Wrong("-o %s: an audit writes a study, so end the name in .pgn", study)
	}
	return exchange.CheckOutput(study)
}

func showAudit(c *call.Call, audit audit.Audit, study string) error {
	if study == call.StandardOutput {
		_, err := audit.WriteStudy(c.Output)
		return err
	} else if study != "" {
		chapters, err := audit.SaveStudy(study)
		if err != nil {
			return err
		}
		c.Notef("Wrote %s: a study of %s", study, display.Counted(chapters, "chapter"))
	}
	position, defended := audit.Line.End(), audit.Defended.End()
	result := auditJSON{
		OK: audit.Holds(), Format: audit.Format, Variant: position.Variant().String(), FEN: position.FEN(), Line: audit.Line.String(),
		Winner: audit.Winner.String(), Plies: audit.Plies, Headline: lengthSoFar(position, audit.Plies, audit.Unchecked > 0),
		Size: int64(audit.Size), Unchecked: int64(audit.Unchecked), Replies: []auditReplyJSON{},
		DrawCount: int64(audit.Draws.Total), Draws: findingsAsJSON(audit.Draws), GapCount: int64(audit.Gaps.Total), Gaps: findingsAsJSON(audit.Gaps),
	}
	for _, reply := range audit.Replies {
		result.Replies = append(result.Replies, auditReplyJSON{
			wire.UCI(reply.Move), defended.SAN(reply.Move), int64(reply.Size), lengthSoFar(defended, reply.Plies, reply.Unchecked), int64(reply.Draws),
			longLineJSON{reply.Plies, reply.Longest.String(), reply.Longest.UCI()},
		})
	}
	return call.Show(c, result, auditAsText(audit, result))
}

// lengthSoFar is a headline, with a plus if some endings are not played out.
func lengthSoFar(position board.Position, plies board.Plies, unchecked bool) string {
	headline := fmt.Sprintf("#%d", position.EndsOnMove(plies))
	if unchecked {
		return headline + "+"
	}
	return headline
}

func findingsAsJSON(findings watkins.Findings) []findingJSON {
	shown := make([]findingJSON, len(findings.Listed))
	for i, finding := range findings.Listed {
		end := finding.Line.End()
		shown[i] = findingJSON{finding.Flaw.String(), finding.Line.String(), finding.Line.UCI(), end.FEN()}
	}
	return shown
}

func auditAsText(audit audit.Audit, result auditJSON) string {
	text := []string{
		fmt.Sprintf("A proof for %s, from %s", audit.Winner.Title(), call.NameOf(audit.Line)),
		fmt.Sprintf("Size %s, longest line %s (%s)", display.Number(result.Size), result.Headline, display.Counted(result.Plies, "ply")),
	}
	if result.Unchecked > 0 {
		text = append(text, fmt.Sprintf("Not checked or played out, for want of tables: %s. `lastpiece tablebase generate` builds them.",
			display.Counted(result.Unchecked, "ending")))
	}
	if len(result.Replies) > 0 {
		text = append(text, "", call.Row("Reply", "Size", "Length", "Draws", "Longest line"))
	}
	for _, reply := range result.Replies {
		text = append(text, call.Row(reply.SAN, display.Number(reply.Size), reply.Headline, display.Number(reply.Draws), reply.Line))
	}
	switch {
	case result.DrawCount > 0:
		text = append(text, findingsAsText("The 50-move rule draws %s:", result.DrawCount, result.Draws)...)
	case result.Unchecked > 0:
		text = append(text, "", "The 50-move rule draws none of the lines that could be checked.")
	default:
		text = append(text, "", "The 50-move rule draws no line.")
	}
	if result.GapCount > 0 {
		text = append(text, findingsAsText("The proof has a gap in %s:", result.GapCount, result.Gaps)...)
	}
	return strings.Join(text, "\n")
}

func findingsAsText(heading string, total int64, listed []findingJSON) []string {
	text := []string{"", fmt.Sprintf(heading, display.Counted(total, "line"))}
	for _, finding := range listed {
		text = append(text, fmt.Sprintf("  %s (%s)", finding.Line, finding.Why))
	}
	if more := total - int64(len(listed)); more > 0 {
		text = append(text, fmt.Sprintf("  and %s more: --moves lists those of one branch", display.Number(more)))
	}
	return text
}
