package model

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/solution"
)

func (n *Navigator) Play(move board.Move) { n.Visit(n.Cursor.After(move)) }

func (n *Navigator) Back() {
	n.WithView(func(solution.View) { n.Visit(n.m.Games.rejoin(n.Cursor.At(n.Cursor.Ply - 1))) })
}

// Forward follows the line, and past its end the solution's main line.
func (n *Navigator) Forward() {
	n.WithView(func(view solution.View) {
		if n.Cursor.Ply < len(n.Cursor.Line.Moves) {
			n.Visit(n.Cursor.At(n.Cursor.Ply + 1))
		} else {
			n.playFrom(view)
		}
	})
}

// PlayMain plays the winner's move or the longest defence, whatever the line holds.
func (n *Navigator) PlayMain() { n.WithView(n.playFrom) }

// playFrom goes by the guide's proof, or else by the verdicts, where the position is not won for the cursor's side.
func (n *Navigator) playFrom(view solution.View) {
	move := MainMove(view, n.Cursor.WinnerToMove())
	if !view.State.Closed() {
		if n.m.Guide.pending() {
			n.m.Guide.awaited, n.Lookup.Waiting = true, slices.Insert(n.Lookup.Waiting, 0, n.playFrom)
			return
		}
		move = cmp.Or(n.m.Guide.Move(), n.Lookup.Analysis.Best(), move)
	}
	if move != board.NoMove {
		n.Play(move)
	}
}

// MainMove is the winner's move or the toughest defence, or NoMove.
func MainMove(view solution.View, winnerToMove bool) board.Move {
	if len(view.Rows) == 1 || !winnerToMove && len(view.Rows) > 0 {
		return view.Rows[0].Move
	}
	return view.Move
}

// Home goes to the solution's root, and from there to the start.
func (n *Navigator) Home() {
	root := len(n.Cursor.Solution.Root.Moves)
	if n.Cursor.Ply <= root {
		root = 0
	}
	n.Visit(n.m.Games.rejoin(n.Cursor.At(root)))
}

// End goes to the end of the line, and on along the longest defence.
func (n *Navigator) End() {
	n.Visit(n.Cursor.At(len(n.Cursor.Line.Moves)))
	n.walk(n.Cursor, n.m.Shipped.Looker().longestLine, n.Visit)
}

// ShowLongest lays the longest defence from the board out ahead, and takes its first step.
func (n *Navigator) ShowLongest() {
	n.walk(n.Cursor, n.m.Shipped.Looker().longestLine, func(end Cursor) {
		if end.Ply == n.Cursor.Ply {
			n.m.Notices.Say("No win is known from here, so there is no longest defence.")
			return
		}
		end.Line = end.Played()
		n.Visit(end.At(n.Cursor.Ply + 1))
	})
}

// NextOpen goes to the next position that has no winning move yet.
func (n *Navigator) NextOpen() {
	c := n.Cursor
	n.walk(c, func(ctx context.Context, bench *solverctl.Workbench, _ solution.Target) (board.Line, error) {
		return openAfter(ctx, bench, c.Root(), c.Played())
	}, func(found Cursor) {
		if board.SameLine(found.Played(), c.Played()) {
			n.m.Notices.Say("This solution has no other open position.")
		}
		n.Visit(found)
	})
}

type lineFinder func(ctx context.Context, bench *solverctl.Workbench, from solution.Target) (board.Line, error)

// walk looks for a line in the background, and hands over its end unless the user has moved on.
func (n *Navigator) walk(from Cursor, find lineFinder, then func(Cursor)) {
	Ask(n.m.File.Session, func(ctx context.Context, bench *solverctl.Workbench) (board.Line, error) {
		return find(ctx, bench, from.Target())
	}, func(line board.Line, err error) {
		if err != nil {
			n.m.Notices.Fail("Cannot follow the solution", err)
		} else if board.SameLine(n.Cursor.Played(), from.Played()) {
			then(n.Cursor.To(line))
		}
	})
}

func (look Looker) longestLine(ctx context.Context, bench *solverctl.Workbench, target solution.Target) (board.Line, error) {
	for len(target.Line.Moves) < board.MaxLinePlies {
		view, err := look(ctx, bench, target)
		if err != nil {
			return target.Line, err
		}
		position := target.Line.End()
		move := MainMove(view, position.Turn() == target.Winner)
		if display.KnownPlies(view.Result) == 0 || move == board.NoMove || position.Outcome() != board.Ongoing {
			break
		}
		target = target.Then(move)
	}
	return target.Line, nil
}

// maxOpenVisits bounds the search for the next open position, which runs through transpositions again and again.
const maxOpenVisits = 2000

// openAfter is the open position that follows a line's end in the order of the tree, or else the first, or else that end.
func openAfter(ctx context.Context, bench *solverctl.Workbench, root solution.Target, after board.Line) (board.Line, error) {
	var first *board.Line
	passed := false
	stack := []solution.Target{root}
	for visits := 0; len(stack) > 0 && visits < maxOpenVisits; visits++ {
		target := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		view, err := bench.Solutions.Look(ctx, target)
		if err != nil {
			return after, err
		}
		position, here := target.Line.End(), board.SameLine(target.Line, after)
		if view.State != solution.Open {
			continue
		}
		winnerToMove := position.Turn() == target.Winner
		if winnerToMove && passed {
			return target.Line, nil
		}
		if winnerToMove && first == nil {
			first = &target.Line
		}
		passed = passed || here
		for _, row := range slices.Backward(view.Rows) {
			if row.After.State == solution.Open && (!winnerToMove || row.Move == view.Move) {
				stack = append(stack, target.Then(row.Move))
			}
		}
	}
	if first == nil {
		return after, nil
	}
	return *first, nil
}

// Sibling puts the next or the previous move of the table in the place of the last move.
func (n *Navigator) Sibling(step int) {
	from := n.Cursor
	if from.Ply == 0 {
		return
	}
	parent, order, proof := from.At(from.Ply-1), n.Order, n.m.Guide.Proof
	estimates, look := n.m.Verdicts.estimates[parent.Position()], n.m.Shipped.Looker()
	n.walk(from, func(ctx context.Context, bench *solverctl.Workbench, _ solution.Target) (board.Line, error) {
		view, unseen := look(ctx, bench, parent.Target())
		found, err := bench.Analyser.Look(ctx, parent.Position())
		var branches []watkins.Branch
		if proof != nil && err == nil {
			branches, err = proof.Branches(ctx, parent.Played())
		}
		rows := order.Sorted(view, found.With(estimates), branches)
		at := slices.IndexFunc(rows, func(row Row) bool { return row.Move == from.LastMove() })
		if err := cmp.Or(unseen, err); err != nil || at < 0 {
			return from.Played(), err
		}
		return parent.Played().Then(rows[(at+step+len(rows))%len(rows)].Move), nil
	}, func(to Cursor) {
		n.m.Games.List.step(parent.Played(), to.LastMove())
		n.Visit(to)
	})
}

// SwitchWinner looks at the board's position as a win for the other side.
func (n *Navigator) SwitchWinner() {
	n.VisitTarget(solution.Target{Line: n.Cursor.Played(), Winner: n.Cursor.Winner.Other()})
}
