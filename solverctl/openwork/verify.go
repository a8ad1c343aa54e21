package openwork

import (
	"context"

	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// Verified is what the checker says of a solution, finished or not.
type Verified struct {
	// Last is of the whole if no reply is closed, and else of the first reply that fails or the last. With Replies,
	// its OK says nothing of the whole.
	Last solution.Verification
	Parts
	// Replies are those of the closed replies, as far as they have passed.
	Replies []solution.Verification
}

// Verify checks the closed replies of an unfinished solution, and otherwise the whole.
func (w *Service) Verify(ctx context.Context, target solution.Target, progress func(board.Positions)) (v Verified, err error) {
	if v.Parts, err = w.Parts(ctx, target); err != nil {
		return v, err
	}
	if len(v.Closed) == 0 {
		v.Last, err = w.Solutions.Verify(ctx, target, progress)
		return v, err
	}
	for _, reply := range v.Targets(target) {
		if v.Last, err = w.Solutions.Verify(ctx, reply, progress); err != nil || !v.Last.OK {
			return v, err
		}
		v.Replies = append(v.Replies, v.Last)
	}
	return v, nil
}
