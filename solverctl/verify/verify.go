// Package verify is the independent checker. It replays a strategy against every legal defence.
//
// A strategy passes when every move that it cites is legal, every line ends in a game that the winner has won, no
// position repeats, no line breaks the 50-move rule, and the lengths that it states are true. All of that is judged by
// board/reference. Package board only names positions to the sources of moves, and is held to the reference as it goes.
//
// A position gets one move, however often it is reached. If it is reached at a clock at which its move is not safe,
// its source is asked again at that clock, and the lengths are those of the moves that stand in the end.
package verify

import (
	"cmp"
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/spill"
)

// A Strategy supplies the winner's moves. Nothing that it says is trusted.
type Strategy interface {
	// Choose gives the move for a position at the position's clock, or the zero Win if it has none.
	// Plies and DTZ, unless they are zero, are checked as upper bounds. Choose must not keep the pointer.
	Choose(position *board.Position) (proof.Win, error)
}

// Moves is a Strategy that states no lengths, such as a prover's or a certificate's.
type Moves proof.Strategy

// Choose implements Strategy.
func (m Moves) Choose(position *board.Position) (proof.Win, error) {
	return proof.Win{Move: m[position.Key()]}, nil
}

// A Task is a win to be checked. In each of the winner's positions the first source that answers decides, in the order
// Pins, Endgames, Strategy, Known. Any of them may be nil.
type Task struct {
	// Root is checked at its clock. Either side may be to move.
	Root   board.Position
	Winner board.Color

	// Pins are moves to play even where a shorter win is known. Their lengths are not read.
	Pins Strategy
	// Endgames supplies table wins. They are leaves, taken on trust, unless PlayOut is set.
	Endgames enginepool.Endgames
	// PlayOut replays table wins to the last move, as a certificate needs. Of the fastest moves it takes the one whose
	// defences add the fewest positions.
	PlayOut bool
	// LeafPieces leaves the table wins with at most so many pieces as leaves in spite of PlayOut, for someone who has
	// those tables and no larger ones.
	LeafPieces int
	// TwoThreads lets a second goroutine play the table wins out, if there are no Pins and no LeafPieces. Only
	// the order of the Proof's wins depends on it.
	TwoThreads bool
	Strategy   Strategy
	// Known supplies wins that are already proven. They are leaves, taken on trust if they are safe at the clock.
	Known enginepool.Facts

	// Space, which may be nil, limits the memory of the check and of its Proof. The verdict does not depend on it.
	Space *spill.Space
	// Progress is told now and then, on the calling goroutine, how many positions have been reached.
	Progress func(reached board.Positions)
	// Passed is told of each move that has been replayed on the calling goroutine, after those below it. It may hear of a
	// position again at a higher clock. Nothing that it hears counts unless the whole check passes.
	Passed func(board.Key, proof.Win)
}

// Check replays a task. Its error is a *Rejection if the win does not hold, ctx's error if
// the check was stopped, or an error of a Strategy or of the Space. A position takes up to 64 bytes of the Space.
func Check(ctx context.Context, task Task) (*Proof, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	task.Endgames = enginepool.EndgamesWithContext(ctx, task.Endgames)
	if task.TwoThreads && task.PlayOut && task.Endgames != nil && task.Pins == nil && task.LeafPieces == 0 {
		if proof, err := check(ctx, task, true); !errors.Is(err, errOneWalk) {
			return proof, err
		}
	}
	return check(ctx, task, false)
}

func check(ctx context.Context, task Task, endingsApart bool) (_ *Proof, err error) {
	r := newReplay(ctx, task)
	var span span
	var endings *memo
	if endingsApart {
		span, endings, err = r.fromRootApart()
	} else {
		span, err = r.fromRoot()
	}
	if err == nil && r.revised {
		// Lengths above a revised choice are out of date, and some positions may no longer be reached.
		r.memo.Edit(func(n *node) { n.state = unvisited })
		r.settled, r.tally = true, tally{}
		span, err = r.fromRoot()
	}
	if err != nil {
		r.memo.Free()
		// A probe that was cut short looks like a position without a move, and is no flaw in the proof.
		return nil, cmp.Or(ctx.Err(), task.Space.Err(), err)
	}
	proof := &Proof{
		Plies: span.plies, DTZ: span.dtz,
		Positions: r.tally[fromStrategy] + r.tally[playedOut], Stored: r.tally[fromStrategy],
		TableLeaves: r.tally[tableLeaf], KnownLeaves: r.tally[knownLeaf],
		root: task.Root, winner: task.Winner, memos: []*memo{r.memo},
	}
	if endings != nil {
		proof.memos = append(proof.memos, endings)
	}
	if win, ok := proof.Win(&task.Root); ok {
		proof.Move = win.Move
	} else if task.Root.Turn() == task.Winner && proof.Plies > 0 {
		proof.Move = r.firstMoveOfLeaf()
	}
	if err := cmp.Or(ctx.Err(), task.Space.Err()); err != nil {
		return nil, err
	}
	return proof, nil
}
