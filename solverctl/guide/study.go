package guide

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

// maxPositions would fill a hundred Lichess studies, and takes about a gigabyte.
const maxPositions = 10_000_000

// OfStudy advises, in each of the winner's positions, the first move that the games give and do not mark as a mistake.
func OfStudy(ctx context.Context, games iter.Seq2[*pgn.Game, error], winner board.Color) (Guide, error) {
	s := study{winner: winner, entries: map[board.Key]entry{}}
	for game, err := range games {
		if err != nil {
			return nil, err
		}
		s.add(game.Start, game.Moves)
		if err := checkSize(ctx, len(s.entries)); err != nil {
			return nil, err
		}
	}
	return ofEntries(s.entries), nil
}

// checkSize also notices a stop.
func checkSize(ctx context.Context, positions int) error {
	if positions > maxPositions {
		return fmt.Errorf("more than the limit of %d million positions", maxPositions/1_000_000)
	}
	return ctx.Err()
}

func ofEntries(entries map[board.Key]entry) Guide {
	return byPosition(func(position *board.Position) (board.Move, Size) {
		found := entries[position.Key()]
		return found.move, found.below
	})
}

type study struct {
	winner  board.Color
	entries map[board.Key]entry
}

type entry struct {
	move  board.Move
	below Size
}

// add takes in the moves from a position, and counts them with all that follow.
func (s study) add(position board.Position, moves []*pgn.Node) (below Size) {
	key, winnerMoves := position.Key(), position.Turn() == s.winner
	// The move is entered on the way down, so that a line which comes back to the position does not replace it.
	if first := slices.IndexFunc(moves, isSound); winnerMoves && first >= 0 && s.entries[key].move == board.NoMove {
		s.entries[key] = entry{move: moves[first].Move}
	}
	for _, node := range moves {
		below += 1 + s.add(position.After(node.Move), node.Next)
	}
	if found, entered := s.entries[key]; entered {
		s.entries[key] = entry{found.move, max(found.below, below)}
	}
	return below
}

func isSound(node *pgn.Node) bool { return !node.IsFaulted() }
