package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/board"
)

type positionJSON struct {
	FEN     string   `json:"fen"`
	Outcome string   `json:"outcome"`
	Moves   []string `json:"moves"`
}

func positionCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	command := &cobra.Command{
		Use:   "position",
		Short: "Show a position, its legal moves and whether the game is over",
		Example: `  lastpiece position --moves "1. e3 b5"
  lastpiece position --variant atomic --moves "g1f3 a7a6" --json`,
		Args: call.NoArguments,
		RunE: func(*cobra.Command, []string) error {
			line, err := where.Line()
			if err != nil {
				return err
			}
			position := line.End()
			result := positionJSON{FEN: position.FEN(), Outcome: position.Outcome().String(), Moves: []string{}}
			for _, move := range position.Moves() {
				result.Moves = append(result.Moves, position.SAN(move))
			}
			slices.Sort(result.Moves)
			return call.Show(c, result, fmt.Sprintf("%s\n%s\n%s", diagram(&position), result.FEN, standing(&position, result.Moves)))
		},
	}
	where.AddTo(command)
	return command
}

func diagram(position *board.Position) string {
	var text strings.Builder
	for row := range board.Rank(8) {
		rank := 7 - row
		text.WriteString(rank.String() + " ")
		for file := range board.File(8) {
			letter := byte('.')
			if piece := position.PieceAt(board.SquareAt(file, rank)); piece.Role != board.NoRole {
				letter = piece.Letter()
			}
			text.Write([]byte{' ', letter})
		}
		text.WriteByte('\n')
	}
	return text.String() + "   a b c d e f g h\n"
}

func standing(position *board.Position, moves []string) string {
	switch position.Outcome() {
	case board.WhiteWins:
		return "White has won."
	case board.BlackWins:
		return "Black has won."
	case board.Draw:
		return "The game is drawn."
	default:
		return fmt.Sprintf("%s to move: %s", position.Turn().Title(), strings.Join(moves, " "))
	}
}
