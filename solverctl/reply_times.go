package solverctl

import (
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/db"
)

// A replyTime is what one search cost the reply below which it ran. A reply is a move at the defender's first choice.
type replyTime struct {
	solution SolutionID
	position board.Key
	spent    time.Duration
}

// bookReplyTime weighs a search's time by its share of the threads, so that the replies add up to no more than the run.
func (r *run) bookReplyTime(s *search) {
	solution := s.node.goal.solution
	if reply, found := replyOn(s.line, solution); found {
		spent := time.Since(s.started) * time.Duration(s.threads) / time.Duration(max(s.threads, r.options.Threads))
		r.replyTimes = append(r.replyTimes, replyTime{solution.ID, reply, spent})
	}
}

// replyOn is the position after the defender's first choice below the solution's root, if the line gets so far.
func replyOn(line board.Line, solution Solution) (board.Key, bool) {
	if solution.ID == 0 {
		return board.Key{}, false
	}
	positions, root := positionsOn(line), solution.Root.End()
	for i := slices.Index(keysOf(positions), root.Key()); i >= 0 && i+1 < len(positions); i++ {
		if positions[i].Turn() != solution.Winner && positions[i].CountMoves() > 1 {
			return positions[i+1].Key(), true
		}
	}
	return board.Key{}, false
}

func (r *run) saveReplyTimes(tx *db.Tx) {
	for _, booked := range r.replyTimes {
		tx.AddReplyTime(booked.solution, booked.position, booked.spent)
	}
	r.replyTimes = nil
}

// ReplyTimes gives the time spent solving each reply, if the target is its solution's first choice of the defender.
// Searches of the positions above count for no reply, so one that they settled has no time.
func (w *Workbench) ReplyTimes(ctx context.Context, target Target) (map[board.Move]time.Duration, error) {
	position, times := target.Line.End(), map[board.Move]time.Duration{}
	return times, w.within(ctx, target, func(s *scope) error {
		for _, move := range position.Moves() {
			next := position.After(move)
			times[move] = s.tx.ReplyTime(s.solution.ID, next.Key())
		}
		return nil
	})
}
