package watkins

import (
	"context"

	"lastpiece/board"
)

// EachMove hands over the winner's moves below the survey's position, each after those that it rests on, and none where
// a table wins. A position has the clock at which it is first reached, or else the highest at which its move can hold.
// It may come twice, since a file may hold it twice.
func (s *Survey) EachMove(ctx context.Context, take func(board.Position, board.Move) error) (err error) {
	defer survive(catchFaults(), &err)
	done := newRecordSet(s.file.records)
	var visit func(Record, board.Position) error
	visit = func(record Record, position board.Position) error {
		if !done.add(record) || s.isTableWin(position) {
			return ctx.Err()
		}
		children, err := s.followed(record, &position)
		for i := 0; i < len(children) && err == nil; i++ {
			err = visit(children[i].record, position.After(children[i].move))
		}
		if err != nil || len(children) == 0 || position.Turn() != s.file.winner {
			return err
		}
		highest := max(board.ClockLimit-board.Plies(s.markOf(record).dtz), 0)
		return take(position.WithClock(min(position.Clock(), highest)), children[0].move)
	}
	return visit(s.top, s.line.End())
}

func (s *Survey) isTableWin(position board.Position) bool {
	if position.Turn() != s.file.winner || position.Occupied().Count() > s.tablePieces {
		return false
	}
	_, flaw := s.judgeLeaf(position.WithClock(0))
	return flaw == noFlaw
}
