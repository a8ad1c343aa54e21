package model

import (
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/solution"
)

// A Navigator is where the user stands, and what the store says of that position.
type Navigator struct {
	m      *Model
	Cursor Cursor
	Lookup lookup
	Bottom board.Color
	// Order is that of the moves table, and Hovered the move under the mouse in any table.
	Order   Order
	Hovered board.Move
	// Overriding makes the next move on the board an override, and Following has the board follow the search.
	Overriding, Following bool

	// Changed fires when the cursor or its view has, and Moved after the cursor has.
	Changed, Moved, ArrowsChanged Signal
}

// Enter takes a move from the board or a table.
func (n *Navigator) Enter(move board.Move) {
	switch {
	case move == board.NoMove:
	case n.m.Practice.Active():
		n.m.Practice.try(move)
	case n.Overriding:
		n.m.Decisions.Override(n.Cursor, move)
	default:
		n.Play(move)
	}
}

// EnterOnBoard is Enter for a move that was made with the pieces. One that leaves a proven solution is also tried.
func (n *Navigator) EnterOnBoard(move board.Move) {
	at, tried, browsing := n.Cursor, n.Lookup.Analysis.Of(move), !n.Practising() && !n.Overriding
	view, known := n.View()
	n.Enter(move)
	if browsing && known && tried.Move != board.NoMove {
		n.m.Runs.tryUnasked(at, view, tried)
	}
}

// Hover has a move drawn on the board, or with NoMove none.
func (n *Navigator) Hover(move board.Move) {
	n.Hovered = move
	n.ArrowsChanged.Fire()
}

// Flip turns the board round.
func (n *Navigator) Flip() {
	n.Bottom = n.Bottom.Other()
	n.Changed.Fire()
}

// goTo is the one way in which the cursor moves, so that the panels always agree.
func (n *Navigator) goTo(c Cursor) {
	c = c.among(n.m.Solutions.All)
	// On a free board the question is whether the side to move wins, unless a known win is being played out.
	if !c.InSolution() && !c.winnerChosen && !c.WinnerToMove() && !n.Lookup.View.State.Closed() {
		c.Winner = c.Winner.Other()
	}
	moved := TargetID(c.Target()) != TargetID(n.Cursor.Target())
	n.Cursor = c
	if moved {
		n.Overriding, n.Hovered = false, board.NoMove
		if n.m.Guide.awaited {
			n.m.Guide.awaited, n.Lookup.Waiting = false, nil
		}
		n.Lookup.counts.stop()
		n.expectView()
	}
	n.Changed.Fire()
	n.ask()
}

// ask has all that follows the cursor read again.
func (n *Navigator) ask() {
	n.look()
	n.m.Guide.follow()
	n.Moved.Fire()
}

// Visit is a move of the cursor that the user asked for.
func (n *Navigator) Visit(c Cursor) {
	n.m.Practice.end()
	n.Following = false
	n.goTo(n.m.Games.note(c))
}

// Choose shows a solution's root from the winner's side.
func (n *Navigator) Choose(solution record.Solution) {
	n.Lookup.Waiting = nil
	n.Bottom, n.m.Games.List = solution.Winner, newMoveList(solution.Root.Start)
	n.Visit(cursorAtRoot(solution))
}

// VisitTarget shows a position that may lie in another solution.
func (n *Navigator) VisitTarget(target solution.Target) {
	if n.Cursor.Winner != target.Winner {
		n.Bottom = target.Winner
	}
	n.Visit(n.CursorFor(target))
}

func (n *Navigator) CursorFor(target solution.Target) Cursor {
	c := n.Cursor.To(target.Line)
	c.winnerChosen = true
	if c.Winner != target.Winner {
		c.Winner, c.Solution = target.Winner, record.Solution{}
	}
	for _, summary := range n.m.Solutions.All {
		if summary.Name == target.Solution {
			c.Solution = summary.Solution
		}
	}
	return c
}

// SetUp shows a line from outside, in a new move list.
func (n *Navigator) SetUp(line board.Line) {
	n.m.Games.List = newMoveList(line.Start)
	n.setUp(line)
}

// setUp looks for a win for the side to move, unless the line lies in a solution.
func (n *Navigator) setUp(line board.Line) {
	end := line.End()
	c := Cursor{Line: line, Ply: len(line.Moves), Winner: end.Turn(), Solution: n.Cursor.Solution}
	if c.InSolution() && board.StartsWith(line, c.Solution.Root) {
		c.Winner = c.Solution.Winner
	} else {
		c = c.adopted(n.m.Solutions.All)
	}
	n.Bottom = c.Winner
	n.Visit(c)
}

// steerable reports whether the winner has a move to choose on the board, and otherwise says why not.
func (n *Navigator) steerable() bool {
	position := n.Cursor.Position()
	switch {
	case position.Outcome() != board.Ongoing:
		n.m.Notices.Say("The game is over here.")
	case !n.Cursor.WinnerToMove():
		n.m.Notices.Say("Go to a position in which " + n.Cursor.Winner.Title() + ", the winner, is to move.")
	default:
		return true
	}
	return false
}

// ArmOverride makes the next move on the board an override.
func (n *Navigator) ArmOverride() {
	if n.steerable() {
		n.Following = false
		n.Overriding = true
		n.Changed.Fire()
	}
}

func (n *Navigator) CancelOverride() {
	n.Overriding = false
	n.Changed.Fire()
}

// Practising reports whether the board is in use for that.
func (n *Navigator) Practising() bool { return n.m.Practice.Active() }
