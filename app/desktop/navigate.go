package desktop

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// goTo is the one way in which the cursor moves, so that the panels always agree.
func (w *window) goTo(c cursor) {
	c = c.among(w.solutions.all)
	// On a free board the question is whether the side to move wins, unless a known win is being played out.
	if !c.inSolution() && !c.insists && !c.winnerToMove() && !w.sight.view.State.Closed() {
		c.winner = c.winner.Other()
	}
	moved := subjectOf(c.target()) != subjectOf(w.cursor.target())
	w.cursor = c
	if moved {
		w.board.overriding, w.board.hovered = false, board.NoMove
		if w.guide.awaited {
			w.guide.awaited, w.sight.waiting = false, nil
		}
		w.sight.counts.stop()
		w.expectView()
	}
	w.redraw()
	w.look()
	w.guide.follow()
	w.tabs.follow()
}

// visit is a move of the cursor that the user asked for.
func (w *window) visit(c cursor) {
	w.practice.end()
	w.tabs.progress.stopFollowing()
	w.goTo(c)
}

// choose shows a solution's root from the winner's side.
func (w *window) choose(solution solverctl.Solution) {
	w.sight.waiting = nil
	w.board.view.SetBottom(solution.Winner)
	w.visit(cursorAtRoot(solution))
}

// visitTarget shows a position that may lie in another solution.
func (w *window) visitTarget(target solverctl.Target) {
	if w.cursor.winner != target.Winner {
		w.board.view.SetBottom(target.Winner)
	}
	w.visit(w.cursorFor(target))
}

func (w *window) cursorFor(target solverctl.Target) cursor {
	c := w.cursor.to(target.Line)
	c.insists = true
	if c.winner != target.Winner {
		c.winner, c.solution = target.Winner, solverctl.Solution{}
	}
	for _, summary := range w.solutions.all {
		if summary.Name == target.Solution {
			c.solution = summary.Solution
		}
	}
	return c
}

func (w *window) play(move board.Move) { w.visit(w.cursor.after(move)) }

func (w *window) back() {
	w.withView(func(solverctl.View) { w.visit(w.cursor.at(w.cursor.ply - 1)) })
}

// forward follows the line, and past its end the solution's main line.
func (w *window) forward() {
	w.withView(func(view solverctl.View) {
		if w.cursor.ply < len(w.cursor.line.Moves) {
			w.visit(w.cursor.at(w.cursor.ply + 1))
		} else {
			w.playFrom(view)
		}
	})
}

// playMain plays the winner's move or the longest defence, whatever the line holds.
func (w *window) playMain() { w.withView(w.playFrom) }

// playFrom goes by the guide's proof where the position is not won yet.
func (w *window) playFrom(view solverctl.View) {
	move := mainMove(view, w.cursor.winnerToMove())
	if !view.State.Closed() {
		if w.guide.pending() {
			w.guide.awaited, w.sight.waiting = true, slices.Insert(w.sight.waiting, 0, w.playFrom)
			return
		}
		move = cmp.Or(w.guide.move(), move)
	}
	if move != board.NoMove {
		w.play(move)
	}
}

// mainMove is the winner's move or the toughest defence, or NoMove.
func mainMove(view solverctl.View, winnerToMove bool) board.Move {
	if len(view.Rows) == 1 || !winnerToMove && len(view.Rows) > 0 {
		return view.Rows[0].Move
	}
	return view.Move
}

// home goes to the solution's root, and from there to the start.
func (w *window) home() {
	root := len(w.cursor.solution.Root.Moves)
	if w.cursor.ply <= root {
		root = 0
	}
	w.visit(w.cursor.at(root))
}

// end goes to the end of the line, and on along the longest defence.
func (w *window) end() {
	w.visit(w.cursor.at(len(w.cursor.line.Moves)))
	w.walk(w.cursor, longestLine, w.visit)
}

// showLongest lays the longest defence from the board out ahead, and takes its first step.
func (w *window) showLongest() {
	w.walk(w.cursor, longestLine, func(end cursor) {
		if end.ply == w.cursor.ply {
			w.status.say("No win is known from here, so there is no longest defence.")
			return
		}
		end.line = end.played()
		w.visit(end.at(w.cursor.ply + 1))
	})
}

// nextOpen goes to the next position that has no winning move yet.
func (w *window) nextOpen() {
	c := w.cursor
	w.walk(c, func(ctx context.Context, bench *solverctl.Workbench, _ solverctl.Target) (board.Line, error) {
		return openAfter(ctx, bench, c.root(), c.played())
	}, func(found cursor) {
		if sameLine(found.played(), c.played()) {
			w.status.say("This solution has no other open position.")
		}
		w.visit(found)
	})
}

type lineFinder func(ctx context.Context, bench *solverctl.Workbench, from solverctl.Target) (board.Line, error)

// walk looks for a line in the background, and hands over its end unless the user has moved on.
func (w *window) walk(from cursor, find lineFinder, then func(cursor)) {
	ask(w.session, func(ctx context.Context, bench *solverctl.Workbench) (board.Line, error) {
		return find(ctx, bench, from.target())
	}, func(line board.Line, err error) {
		if err != nil {
			w.fail("Cannot follow the solution", err)
		} else if subjectOf(w.cursor.target()) == subjectOf(from.target()) {
			then(w.cursor.to(line))
		}
	})
}

func longestLine(ctx context.Context, bench *solverctl.Workbench, target solverctl.Target) (board.Line, error) {
	for len(target.Line.Moves) < board.MaxLinePlies {
		view, err := bench.Look(ctx, target)
		if err != nil {
			return target.Line, err
		}
		position := target.Line.End()
		move := mainMove(view, position.Turn() == target.Winner)
		if !view.State.Closed() || move == board.NoMove || position.Outcome() != board.Ongoing {
			break
		}
		target = target.Then(move)
	}
	return target.Line, nil
}

// maxOpenVisits bounds the search for the next open position, which runs through transpositions again and again.
const maxOpenVisits = 2000

// openAfter is the open position that follows a line's end in the order of the tree, or else the first, or else that end.
func openAfter(ctx context.Context, bench *solverctl.Workbench, root solverctl.Target, after board.Line) (board.Line, error) {
	var first *board.Line
	passed := false
	stack := []solverctl.Target{root}
	for visits := 0; len(stack) > 0 && visits < maxOpenVisits; visits++ {
		target := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		view, err := bench.Look(ctx, target)
		if err != nil {
			return after, err
		}
		position, here := target.Line.End(), sameLine(target.Line, after)
		if view.State != solverctl.Open {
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
			if row.After.State == solverctl.Open && (!winnerToMove || row.Move == view.Move) {
				stack = append(stack, target.Then(row.Move))
			}
		}
	}
	if first == nil {
		return after, nil
	}
	return *first, nil
}

// sibling puts the next or the previous move of the table in the place of the last move.
func (w *window) sibling(step int) {
	from := w.cursor
	if from.ply == 0 {
		return
	}
	parent, order, proof := from.at(from.ply-1), w.moves.order, w.guide.proof
	w.walk(from, func(ctx context.Context, bench *solverctl.Workbench, _ solverctl.Target) (board.Line, error) {
		view, err := bench.Look(ctx, parent.target())
		var branches []solverctl.ProofBranch
		if proof != nil && err == nil {
			branches, err = proof.Branches(ctx, parent.played())
		}
		rows := order.sorted(view.Rows, branches)
		at := slices.IndexFunc(rows, func(row solverctl.Row) bool { return row.Move == from.lastMove() })
		if err != nil || at < 0 {
			return from.played(), err
		}
		return parent.played().Then(rows[(at+step+len(rows))%len(rows)].Move), nil
	}, w.visit)
}

// switchWinner looks at the board's position as a win for the other side.
func (w *window) switchWinner() {
	w.visitTarget(solverctl.Target{Line: w.cursor.played(), Winner: w.cursor.winner.Other()})
}
