package guide

import (
	"context"

	"lastpiece/board"
)

// OfLines advises, in each of the winner's positions, the move of the first line through it. Its sizes count lines.
func OfLines(ctx context.Context, lines []board.Line, winner board.Color) (Guide, error) {
	entries := map[board.Key]entry{}
	for _, line := range lines {
		position := line.Start
		for _, move := range line.Moves {
			if position.Turn() == winner {
				found := entries[position.Key()]
				if found.move == board.NoMove {
					found.move = move
				}
				found.below++
				entries[position.Key()] = found
			}
			position.Play(move)
		}
		if err := checkSize(ctx, len(entries)); err != nil {
			return nil, err
		}
	}
	return ofEntries(entries), nil
}
