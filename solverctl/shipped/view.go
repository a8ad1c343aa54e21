package shipped

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// Source is that of a view in which a guide's word stands.
const Source = "our guide"

// LayOver gives the open results in the view of a line's end the guides' moves and lengths, and puts the longest of
// those defences first. What is proven, claimed or a person's choice stays as it is.
func (g *Guides) LayOver(ctx context.Context, line board.Line, view *solution.View) error {
	reply := g.ReplyOn(line)
	if view.State != solution.Open || reply == nil && !board.SameLine(line, Root().Line) {
		return nil
	}
	if reply != nil {
		if read, err := g.await(ctx, reply, line); !read {
			return err
		}
	}
	if new(line.End()).Turn() == view.Winner {
		g.layOverAttack(line, view)
	} else {
		g.layOverDefence(line, view)
	}
	return nil
}

// await has the guide read, and waits only below the position that its first line answers for.
// Guides that have been closed meanwhile say nothing, which is no error.
func (g *Guides) await(ctx context.Context, reply *Reply, line board.Line) (read bool, _ error) {
	reply.load(g.lasting)
	if board.SameLine(line, reply.Line) {
		return true, nil
	}
	select {
	case <-reply.read:
		if errors.Is(reply.unread, context.Canceled) {
			return false, nil
		}
		return reply.unread == nil, reply.unread
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (g *Guides) layOverAttack(line board.Line, view *solution.View) {
	if slices.ContainsFunc(view.Rows, func(row solution.Row) bool { return row.Overridden }) || !g.assume(line, &view.Result) {
		return
	}
	view.Source = Source
	view.MarkChosen()
	for i, row := range view.Rows {
		if row.Chosen && row.After.State == solution.Open {
			view.Rows[i].After.AssumedPlies = view.AssumedPlies - 1
		}
	}
}

func (g *Guides) layOverDefence(line board.Line, view *solution.View) {
	last := len(line.Moves) - 1
	if move, plies := g.stated(board.Prefix(line, last)); move == line.Moves[last] && view.AssumedPlies == 0 {
		view.AssumedPlies, view.Source = plies-1, Source
	}
	for i := range view.Rows {
		if g.AssumeAfter(line, &view.Rows[i]) {
			view.Source = Source
		}
	}
	slices.SortStableFunc(view.Rows, LongestFirst)
}

// LongestFirst orders defences by their assumed lengths.
func LongestFirst(a, b solution.Row) int {
	return cmp.Compare(b.After.AssumedPlies, a.After.AssumedPlies)
}

// AssumeAfter lays a guide's answer and length over the row of a defence at a line's end, and reports whether it did.
// Below 1.e3 itself, LayOver must have read the guide.
func (g *Guides) AssumeAfter(line board.Line, row *solution.Row) bool {
	assumed := g.assume(line.Then(row.Move), &row.After)
	if assumed {
		row.Left = 0 // it counted the defences to another answer
	}
	return assumed
}

func (g *Guides) assume(line board.Line, result *solution.Result) bool {
	move, plies := g.stated(line)
	if plies == 0 || result.State != solution.Open || result.AssumedPlies > 0 {
		return false
	}
	result.Move, result.AssumedPlies = move, plies
	return true
}

// stated is the guide's move at the end of a line, with its length, or else NoMove.
func (g *Guides) stated(line board.Line) (board.Move, board.Plies) {
	reply := g.ReplyOn(line)
	if reply == nil {
		return board.NoMove, 0
	}
	if board.SameLine(line, reply.Line) {
		return reply.Answer, reply.Plies
	}
	if plies := reply.whole.Length(line).Plies; plies > 0 {
		return reply.whole.Move(line), plies
	}
	return board.NoMove, 0
}
