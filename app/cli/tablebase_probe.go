package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/board/plaintext"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/tables"
)

type probeJSON struct {
	FEN    string `json:"fen,omitempty"`
	Result string `json:"result"`
	// Plies is null for a draw and for an unknown result.
	Plies *board.Plies `json:"plies"`
	// PliesWithoutRule is the length at clock 0. It is lower than Plies where the clock forces a slower win.
	PliesWithoutRule *board.Plies `json:"plies_without_rule"`
	// Why gives the reason for an unknown result.
	Why string `json:"why,omitempty"`
}

func tablebaseProbeCommand(c *call.Call) *cobra.Command {
	var variant board.Variant
	command := &cobra.Command{
		Use:   "probe [FEN...]",
		Short: "Look positions up in the tables",
		Long: `Probe reads FENs, one a line, from standard input, unless they are given as arguments. It prints a line for each:
the result for the side to move at the FEN's clock, and the plies to the end. Blank lines and # comments are skipped.`,
		Example: `  lastpiece tablebase probe "8/8/8/8/8/2K5/8/r7 w - - 0 1"
  lastpiece tablebase probe --json < endings.txt`,
		RunE: func(command *cobra.Command, fens []string) error {
			input := c.Input
			if len(fens) > 0 {
				input = strings.NewReader(strings.Join(fens, "\n"))
			}
			return withTables(c, c.RunOptions(call.SearchFlags{}), func(folder *tables.Folder) error {
				return probeLines(command.Context(), c, folder, variant, input)
			})
		},
	}
	addVariant(command, &variant)
	return command
}

// probeLines answers a bad line too, so that a script can pair the answers with its questions.
func probeLines(ctx context.Context, c *call.Call, folder *tables.Folder, variant board.Variant, input io.Reader) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines, number, unreadable, hinted := readLines(ctx, input), 0, 0, false
	for {
		var line inputLine
		select {
		case line = <-lines:
			number++
		case <-ctx.Done():
			return ctx.Err()
		}
		switch {
		case errors.Is(line.err, io.EOF) && unreadable > 0:
			return call.Wrong("%s could not be read", display.Counted(unreadable, "line"))
		case errors.Is(line.err, io.EOF):
			return nil
		case errors.Is(line.err, bufio.ErrTooLong):
			return call.Wrong("line %d is far too long for a FEN: give one a line", number)
		case line.err != nil:
			return line.err
		case line.text == "" || line.text[0] == '#':
			continue
		}
		answer := probeJSON{Result: enginepool.EndingUnknown.String()}
		position, err := board.ParseFEN(variant, line.text)
		if err != nil {
			unreadable++
			answer.Why = fmt.Sprintf("line %d: %v", number, err)
			c.Complain(answer.Why)
		} else if answer, err = probed(ctx, folder, position); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil && !hinted && position.Occupied().Count() <= tablebase.StandardPieces {
			hinted = true
			c.Notef("Some endgame tables are lacking: %s builds them in a few minutes.", c.GenerateCommand(variant))
		}
		if err := call.Show(c, answer, answer.text()); err != nil {
			return err
		}
	}
}

// probed also returns the table that it lacked, if any.
func probed(ctx context.Context, folder *tables.Folder, position board.Position) (probeJSON, error) {
	ending, lacking := folder.Probe(ctx, &position)
	answer := probeJSON{FEN: position.FEN(), Result: ending.Result.String()}
	switch {
	case lacking != nil:
		answer.Why = lacking.Error()
	case ending.Result == enginepool.EndingUnknown && position.Castling() != 0:
		answer.Why = "no table has castling rights"
	case ending.Result == enginepool.EndingUnknown:
		answer.Why = "no table gives a value for this position"
	case ending.Result != enginepool.EndingDraw:
		fresh, _ := folder.Probe(ctx, new(position.WithClock(0)))
		answer.Plies, answer.PliesWithoutRule = &ending.Plies, &fresh.Plies
	}
	return answer, lacking
}

func (p probeJSON) text() string {
	switch {
	case p.Plies == nil && p.Why != "":
		return fmt.Sprintf("%s (%s)", p.Result, p.Why)
	case p.Plies == nil:
		return p.Result
	case *p.Plies != *p.PliesWithoutRule:
		return fmt.Sprintf("%s %d (%d without the 50-move rule)", p.Result, *p.Plies, *p.PliesWithoutRule)
	}
	return fmt.Sprintf("%s %d", p.Result, *p.Plies)
}

// An inputLine is a trimmed line, or the reason why no more follow.
type inputLine struct {
	text string
	err  error
}

// readLines reads on its own goroutine, since a read from a terminal cannot be interrupted.
func readLines(ctx context.Context, input io.Reader) <-chan inputLine {
	lines := make(chan inputLine)
	go func() {
		scanner := plaintext.Lines(input)
		for more := true; more; {
			line := inputLine{err: io.EOF}
			if more = scanner.Scan(); more {
				line = inputLine{text: strings.TrimSpace(scanner.Text())}
			} else if scanner.Err() != nil {
				line.err = scanner.Err()
			}
			select {
			case lines <- line:
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}
