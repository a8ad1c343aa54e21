package search

import (
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
)

// replyTimes are what tasks have cost the replies below which they ran. A reply is a move at the defender's first choice.
type replyTimes map[reply]time.Duration

type reply struct {
	solution record.SolutionID
	position board.Key
}

// book weighs a task's time by its share of the threads, so that the replies add up to no more than the run.
func (times replyTimes) book(t *task, threads int) {
	solution := t.at.goal.solution
	if position, found := replyOn(t.line, solution); found {
		times[reply{solution.ID, position}] += time.Since(t.started) * time.Duration(t.threads) / time.Duration(max(t.threads, threads))
	}
}

// take gives what stores the times so far.
func (times replyTimes) take() (writes []write) {
	for reply, spent := range times {
		writes = append(writes, func(l *facts.Ledger) { l.Tx.Solutions().AddReplyTime(reply.solution, reply.position, spent) })
	}
	clear(times)
	return writes
}

// replyOn is the position after the defender's first choice below the solution's root, if the line gets so far.
func replyOn(line board.Line, solution record.Solution) (board.Key, bool) {
	if solution.ID == 0 {
		return board.Key{}, false
	}
	positions, root := board.PositionsOn(line), solution.Root.End()
	for i := slices.Index(board.KeysOf(positions), root.Key()); i >= 0 && i+1 < len(positions); i++ {
		if positions[i].Turn() != solution.Winner && positions[i].CountMoves() > 1 {
			return positions[i+1].Key(), true
		}
	}
	return board.Key{}, false
}
