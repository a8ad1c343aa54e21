package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// positionFlags are what the manual calls POSITION.
type positionFlags struct {
	variant    board.Variant
	fen, moves string
	// fenGiven tells an empty --fen, as from a script's unset variable, from none.
	fenGiven bool
	winner   *board.Color
	solution string
}

func (f *positionFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.Func("variant", "the `RULES`: antichess or atomic (default: antichess)", into(&f.variant, board.ParseVariant))
	flags.Func("fen", "start from this `FEN` (default: the initial position)", func(text string) error {
		f.fen, f.fenGiven = text, true
		return nil
	})
	flags.StringVar(&f.moves, "moves", "", "then play these `MOVES`, in SAN or UCI, such as \"1. e3 g6\"")
	flags.Func("winner", "the `SIDE` that is to win: white or black (default: the side to move)", func(text string) error {
		f.winner = new(board.Color)
		return into(f.winner, board.ParseColor)(text)
	})
}

// addStoredTo is addTo for a command that uses the database, where solutions can share a position.
func (f *positionFlags) addStoredTo(command *cobra.Command) {
	f.addTo(command)
	command.Flags().StringVar(&f.solution, "solution", "", "the `NAME` of the solution, where several share the position")
}

// target is the position that the flags name, with its winner.
func (f *positionFlags) target() (solverctl.Target, error) {
	line, err := f.line()
	end := line.End()
	return solverctl.Target{Line: line, Winner: *cmp.Or(f.winner, new(end.Turn())), Solution: f.solution}, err
}

// line leads to the position that the flags name.
func (f *positionFlags) line() (board.Line, error) {
	start := board.Start(f.variant)
	if f.fenGiven {
		var err error
		if start, err = board.ParseFEN(f.variant, f.fen); err != nil {
			return board.Line{}, wrongCall("--fen: %w", err)
		}
	}
	line, err := board.ParseLine(start, f.moves)
	if err != nil {
		return board.Line{}, wrongCall("--moves: %w", err)
	}
	return line, nil
}

// noArguments refuses stray words, which are most often moves or a FEN without their flag or their quotes.
func noArguments(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return wrongCall(`unexpected %q: give a position in quotes, as in --moves "e3 g6" or --fen "FEN"`, args[0])
	}
	return nil
}

// given reports whether the flags name anything but the default position.
func (f *positionFlags) given() bool {
	return f.fenGiven || f.moves != "" || f.winner != nil || f.solution != ""
}
