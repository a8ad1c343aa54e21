package guide

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

// maxStudyPositions would fill a hundred Lichess studies, and takes about a gigabyte.
const maxStudyPositions = 10_000_000

// OfStudy advises, in each of the winner's positions, the first move that the games give and do not mark as a mistake.
func OfStudy(ctx context.Context, games iter.Seq2[*pgn.Game, error], winner board.Color) (Guide, error) {
	s := study{winner: winner, entries: map[board.Key]entry{}}
	for game, err := range games {
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.add(game.Start, game.Moves)
		if len(s.entries) > maxStudyPositions {
			return nil, fmt.Errorf("more than the limit of %d million positions", maxStudyPositions/1_000_000)
		}
	}
	return byPosition(func(position *board.Position) (board.Move, size) {
		found := s.entries[position.Key()]
		return found.move, found.below
	}), nil
}

type study struct {
	winner  board.Color
	entries map[board.Key]entry
}

type entry struct {
	move  board.Move
	below size
}

// add takes in the moves from a position, and counts them with all that follow.
func (s study) add(position board.Position, moves []*pgn.Node) (below size) {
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
