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
	// variantGiven and movesGiven keep a solution from supplying what the user has set.
	variantGiven, movesGiven bool
	winner                   *board.Color
	solution                 string
}

func (f *positionFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.Func("variant", "the `RULES`: antichess or atomic (default: antichess)", func(text string) error {
		f.variantGiven = true
		return into(&f.variant, board.ParseVariant)(text)
	})
	flags.Func("fen", "start from this `FEN` (default: the initial position)", func(text string) error {
		f.fen, f.fenGiven = text, true
		return nil
	})
	flags.Func("moves", "then play these `MOVES`, in SAN or UCI, such as \"1. e3 g6\"", func(text string) error {
		f.moves, f.movesGiven = text, true
		return nil
	})
	flags.Func("winner", "the `SIDE` that is to win: white or black (default: the side to move)", func(text string) error {
		f.winner = new(board.Color)
		return into(f.winner, board.ParseColor)(text)
	})
}

// addStoredTo is addTo for a command that uses the database, where solutions can share a position.
func (f *positionFlags) addStoredTo(command *cobra.Command) {
	f.addTo(command)
	command.Flags().StringVar(&f.solution, "solution", "", "the `NAME` of a solution: its moves apply, and it supplies the winner, variant and position")
}

// addLocatedTo is addStoredTo for a command that takes its winner from the solution that the position lies in.
func (f *positionFlags) addLocatedTo(command *cobra.Command) {
	f.addStoredTo(command)
	command.Flags().Lookup("winner").Usage = "the `SIDE` that is to win: white or black (default: that of the position's solution, else the side to move)"
}

// fillFrom takes from a solution what the flags leave out. Moves without a FEN start where the solution's own do.
func (f *positionFlags) fillFrom(solution solverctl.Solution) {
	start := solution.Root.Start
	f.winner = cmp.Or(f.winner, &solution.Winner)
	if !f.variantGiven {
		f.variant = start.Variant()
	}
	if f.fenGiven || f.variant != start.Variant() {
		return
	}
	f.fen, f.fenGiven = start.FEN(), true
	if !f.movesGiven {
		f.moves = solution.Root.UCI()
	}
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
		parse, err := board.ParsePosition, error(nil)
		if f.variantGiven {
			parse = board.ParseFEN
		}
		if start, err = parse(f.variant, f.fen); err != nil {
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
	return f.fenGiven || f.movesGiven || f.variantGiven || f.winner != nil || f.solution != ""
}
