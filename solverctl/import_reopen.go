package solverctl

import (
	"lastpiece/board"
	"lastpiece/db"
)

// mostReopened bounds the tree that an import hands to the loop, which walks all of it at every turn.
const mostReopened = 20_000

// reopen leaves the lines of a proof that are not proven as open work, so that the loop resumes at their ends.
// moveAt gives the file's move at the end of a line, or NoMove.
func (im *importer) reopen(l *ledger, h *home, moveAt func(board.Line) (board.Move, error)) error {
	r := reopening{ledger: l, moveAt: moveAt, winner: h.target.Winner, solution: h.solution.ID, reached: map[clockedKey]bool{}}
	from := r.attack
	if root := h.target.Line.End(); root.Turn() != r.winner {
		from = r.defend
	}
	open, err := from(h.target.Line)
	im.summary.Unproven = max(im.summary.Unproven, open)
	return err
}

type reopening struct {
	*ledger
	moveAt   func(board.Line) (board.Move, error)
	winner   board.Color
	solution SolutionID
	reached  map[clockedKey]bool
}

// attack counts the open positions at and below the end of a line, where the winner is to move.
func (r *reopening) attack(line board.Line) (open board.Positions, _ error) {
	position := line.End()
	key := clockedKey{position.Key(), position.Clock()}
	if _, won := r.winAt(&position, r.winner, db.Proven); won || r.reached[key] || len(r.reached) == mostReopened {
		return 0, nil
	}
	r.reached[key] = true
	move, err := r.moveAt(line)
	if err != nil || position.Outcome() != board.Ongoing || !position.IsLegal(move) {
		return 1, err
	}
	if open, err = r.defend(line.Then(move)); err != nil {
		return 0, err
	}
	// Each position was stored at one clock, and those below may add up to a win at this one.
	r.revalue(&position, move)
	r.link(&position, move)
	if _, won := r.winAt(&position, r.winner, db.Proven); won {
		return 0, nil
	}
	r.resume(line, move, graceStep*db.Nodes(max(open, 1)))
	return open + 1, nil
}

func (r *reopening) defend(line board.Line) (open board.Positions, _ error) {
	position := line.End()
	// The store cannot read a longer line back.
	if position.Outcome() != board.Ongoing || len(line.Moves) >= board.MaxLinePlies {
		return 0, nil
	}
	for _, defence := range position.Moves() {
		below, err := r.attack(line.Then(defence))
		if err != nil {
			return 0, err
		}
		open += below
	}
	return open, nil
}

// resume makes a move the one in hand, unless an earlier import has done so and the search has had its say.
func (r *reopening) resume(line board.Line, move board.Move, grace db.Nodes) {
	position := line.End()
	stored, found := r.tx.Work(position.Key(), r.winner)
	if !found {
		stored.Line, stored.Solution = line, r.solution
	}
	w := work{Work: stored}
	if option := w.option(move); option.Grace == 0 {
		option.Grace, w.Move, w.Split = option.Effort+grace, move, true
		r.tx.PutWork(w.Work)
	}
}
