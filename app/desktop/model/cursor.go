package model

import (
	"fmt"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/solution"
)

// A Cursor is where the user stands: a line, a place on it, and whose win is looked for.
type Cursor struct {
	// Line goes on past the board's position after a step back.
	Line   board.Line
	Ply    int
	Winner board.Color
	// winnerChosen says that the winner was asked for. Otherwise, outside a solution, it may follow the side to move.
	winnerChosen bool
	// Solution has a zero ID when the line lies in none.
	Solution record.Solution
}

func cursorAtRoot(solution record.Solution) Cursor {
	return Cursor{Line: solution.Root, Ply: len(solution.Root.Moves), Winner: solution.Winner, Solution: solution}
}

func (c Cursor) InSolution() bool { return c.Solution.ID != 0 }

// Played is the line up to the board's position.
func (c Cursor) Played() board.Line { return board.Prefix(c.Line, c.Ply) }

func (c Cursor) Position() board.Position { return c.Played().End() }

func (c Cursor) LastMove() board.Move {
	if c.Ply == 0 {
		return board.NoMove
	}
	return c.Line.Moves[c.Ply-1]
}

func (c Cursor) WinnerToMove() bool {
	position := c.Position()
	return position.Turn() == c.Winner
}

// Target is the board's position.
func (c Cursor) Target() solution.Target {
	return solution.Target{Line: c.Played(), Winner: c.Winner, Solution: c.Solution.Name}
}

// Root is the solution's root, or outside a solution the board's position.
func (c Cursor) Root() solution.Target {
	if c.InSolution() {
		return solution.TargetOf(c.Solution)
	}
	return c.Target()
}

// Inside is the board's position, or the solution's root while the board has not reached that.
func (c Cursor) Inside() solution.Target {
	if c.Ply < len(c.Solution.Root.Moves) {
		return c.Root()
	}
	return c.Target()
}

// At moves along the line, no further than its ends.
func (c Cursor) At(ply int) Cursor {
	c.Ply = max(0, min(ply, len(c.Line.Moves)))
	return c
}

// To stands at the end of a line. It keeps the moves ahead if the line leads to them.
func (c Cursor) To(line board.Line) Cursor {
	if !board.StartsWith(c.Line, line) {
		c.Line = line
	}
	return c.At(len(line.Moves))
}

func (c Cursor) After(move board.Move) Cursor { return c.To(c.Played().Then(move)) }

// among keeps the cursor's solution while the line runs through or towards its root. Otherwise it takes the solution
// with the deepest root on the line, if there is one.
func (c Cursor) among(solutions []solution.Summary) Cursor {
	if c.InSolution() && (board.StartsWith(c.Line, c.Solution.Root) || board.StartsWith(c.Solution.Root, c.Line)) {
		return c
	}
	c.winnerChosen = c.winnerChosen && !c.InSolution()
	return c.adopted(solutions)
}

// adopted puts the cursor in the solution with the deepest root on its line, or in none.
func (c Cursor) adopted(solutions []solution.Summary) Cursor {
	c.Solution = record.Solution{}
	for _, summary := range solutions {
		deeper := !c.InSolution() || len(summary.Root.Moves) > len(c.Solution.Root.Moves)
		if deeper && (!c.winnerChosen || summary.Winner == c.Winner) && board.StartsWith(c.Line, summary.Root) {
			c.Solution, c.Winner = summary.Solution, summary.Winner
		}
	}
	return c
}

// TargetID tells targets apart.
func TargetID(target solution.Target) string {
	start := target.Line.Start
	return fmt.Sprintf("%s|%s|%s|%s|%s", target.Solution, target.Winner, start.Variant(), start.FEN(), target.Line.UCI())
}

func (c Cursor) place(bottom board.Color) place {
	start := c.Line.Start
	return place{c.Solution.Name, start.Variant().String(), start.FEN(), c.Line.UCI(), c.Ply, c.Winner.String(), bottom.String()}
}

// cursorAt finds a saved place again. It fails for one that was never saved, or has been edited wrongly.
func cursorAt(saved place, solutions []solution.Summary) (Cursor, bool) {
	variant, badVariant := board.ParseVariant(saved.Variant)
	winner, badWinner := board.ParseColor(saved.Winner)
	start, badStart := board.ParseFEN(variant, saved.FEN)
	if badVariant != nil || badWinner != nil || badStart != nil {
		return Cursor{}, false
	}
	line, err := board.ParseLine(start, saved.Moves)
	c := Cursor{Line: line, Winner: winner}
	for _, summary := range solutions {
		if summary.Name == saved.Solution && summary.Winner == winner {
			c.Solution = summary.Solution
		}
	}
	c = c.At(saved.Ply)
	c.winnerChosen = !c.WinnerToMove()
	return c, err == nil
}
