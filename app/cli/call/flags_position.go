package call

import (
	"cmp"

	"github.com/spf13/cobra"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/solution"
)

// PositionFlags are what the manual calls POSITION.
type PositionFlags struct {
	Variant    board.Variant
	fen, Moves string
	// FenGiven tells an empty --fen, as from a script's unset variable, from none.
	FenGiven bool
	// VariantGiven and MovesGiven keep a solution from supplying what the user has set.
	VariantGiven, MovesGiven bool
	Winner                   *board.Color
	solution                 string
}

func (f *PositionFlags) AddTo(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.Func("variant", "the `RULES`: antichess or atomic (default: antichess)", func(text string) error {
		f.VariantGiven = true
		return Into(&f.Variant, board.ParseVariant)(text)
	})
	flags.Func("fen", "start from this `FEN` (default: the initial position)", func(text string) error {
		f.fen, f.FenGiven = text, true
		return nil
	})
	flags.Func("moves", "then play these `MOVES`, in SAN or UCI, such as \"1. e3 g6\"", func(text string) error {
		f.Moves, f.MovesGiven = text, true
		return nil
	})
	flags.Func("winner", "the `SIDE` that is to win: white or black (default: the side to move)", func(text string) error {
		f.Winner = new(board.Color)
		return Into(f.Winner, board.ParseColor)(text)
	})
}

// AddStoredTo is AddTo for a command that uses the database, where solutions can share a position.
func (f *PositionFlags) AddStoredTo(command *cobra.Command) {
	f.AddTo(command)
	command.Flags().StringVar(&f.solution, "solution", "", "the `NAME` of a solution: its moves apply, and it supplies the winner, variant and position")
}

// AddLocatedTo is AddStoredTo for a command that takes its winner from the solution that the position lies in.
func (f *PositionFlags) AddLocatedTo(command *cobra.Command) {
	f.AddStoredTo(command)
	command.Flags().Lookup("winner").Usage = "the `SIDE` that is to win: white or black (default: that of the position's solution, else the side to move)"
}

// fillFrom takes from a solution what the flags leave out. Moves without a FEN start where the solution's own do.
func (f *PositionFlags) fillFrom(solution record.Solution) {
	start := solution.Root.Start
	f.Winner = cmp.Or(f.Winner, &solution.Winner)
	if !f.VariantGiven {
		f.Variant = start.Variant()
	}
	if f.FenGiven || f.Variant != start.Variant() {
		return
	}
	f.fen, f.FenGiven = start.FEN(), true
	if !f.MovesGiven {
		f.Moves = solution.Root.UCI()
	}
}

// Target is the position that the flags name, with its winner.
func (f *PositionFlags) Target() (solution.Target, error) {
	line, err := f.Line()
	end := line.End()
	return solution.Target{Line: line, Winner: *cmp.Or(f.Winner, new(end.Turn())), Solution: f.solution}, err
}

// Line leads to the position that the flags name.
func (f *PositionFlags) Line() (board.Line, error) {
	start := board.Start(f.Variant)
	if f.FenGiven {
		parse, err := board.ParsePosition, error(nil)
		if f.VariantGiven {
			parse = board.ParseFEN
		}
		if start, err = parse(f.Variant, f.fen); err != nil {
			return board.Line{}, Wrong("--fen: %w", err)
		}
	}
	line, err := board.ParseLine(start, f.Moves)
	if err != nil {
		return board.Line{}, Wrong("--moves: %w", err)
	}
	return line, nil
}

// NoArguments refuses stray words, which are most often moves or a FEN without their flag or their quotes.
func NoArguments(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return Wrong(`unexpected %q: give a position in quotes, as in --moves "e3 g6" or --fen "FEN"`, args[0])
	}
	return nil
}

// Given reports whether the flags name anything but the default position.
func (f *PositionFlags) Given() bool {
	return f.FenGiven || f.MovesGiven || f.VariantGiven || f.Winner != nil || f.solution != ""
}
