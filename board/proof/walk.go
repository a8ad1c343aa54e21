package proof

import (
	"iter"

	"lastpiece/board"
)

// A Walk goes down a proof, depth first: the winner's one move, and every defence. What to remember of a position, and
// so where to stop, is the caller's. The checker has a walk of its own, on the second move generator.
type Walk struct {
	// Line leads to the position at hand. It changes as the walk goes on, so keep only a copy.
	Line board.Line
}

// NewWalk starts at the end of a line.
func NewWalk(line board.Line) *Walk { return &Walk{line.Then()} }

// Children is the function of that name for the position at hand. While it yields a child, the line leads there.
func (w *Walk) Children(position *board.Position, move board.Move) iter.Seq[*board.Position] {
	return func(yield func(*board.Position) bool) {
		depth := len(w.Line.Moves)
		defer func() { w.Line.Moves = w.Line.Moves[:depth] }()
		for defence, child := range Children(position, move) {
			w.Line.Moves = w.Line.Moves[:depth]
			for _, played := range [2]board.Move{move, defence} {
				if played != board.NoMove {
					w.Line.Moves = append(w.Line.Moves, played)
				}
			}
			if !yield(child) {
				return
			}
		}
	}
}

// Children yields the positions that a win by a move rests on, each with the defence that leads to it. At the
// defender's turn the move is NoMove. If the game ends before a defence, the one child is that end, with NoMove.
// A child is valid until the next.
func Children(position *board.Position, move board.Move) iter.Seq2[board.Move, *board.Position] {
	return func(yield func(board.Move, *board.Position) bool) {
		child := *position
		if move != board.NoMove {
			child.Play(move)
		}
		if child.Outcome() != board.Ongoing {
			yield(board.NoMove, &child)
			return
		}
		var room board.MoveBuffer
		defended := child
		for _, defence := range defended.AppendMoves(room[:0]) {
			child = defended.After(defence)
			if !yield(defence, &child) {
				return
			}
		}
	}
}

// ChildKeys lists the keys of the positions after a move and each defence. NoMove has none.
func ChildKeys(position board.Position, move board.Move) (keys []board.Key) {
	if move == board.NoMove {
		return nil
	}
	// A key has no clock, so the 50-move rule must not end the game here.
	position = position.WithClock(0)
	for defence, child := range Children(&position, move) {
		if defence != board.NoMove {
			keys = append(keys, child.Key())
		}
	}
	return keys
}
