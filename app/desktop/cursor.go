package desktop

import (
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// A cursor is where the user stands: a line, a place on it, and whose win is looked for.
type cursor struct {
	// line goes on past the board's position after a step back.
	line   board.Line
	ply    int
	winner board.Color
	// insists says that the winner was asked for. Otherwise, outside a solution, it may follow the side to move.
	insists bool
	// solution has a zero ID when the line lies in none.
	solution solverctl.Solution
}

func cursorAtRoot(solution solverctl.Solution) cursor {
	return cursor{line: solution.Root, ply: len(solution.Root.Moves), winner: solution.Winner, solution: solution}
}

func prefix(line board.Line, plies int) board.Line {
	return board.Line{Start: line.Start, Moves: line.Moves[:plies:plies]}
}

// suffix is what is left of a line after its first plies.
func suffix(line board.Line, plies int) board.Line {
	return board.Line{Start: prefix(line, plies).End(), Moves: line.Moves[plies:]}
}

func startsWith(line, start board.Line) bool {
	return line.Start == start.Start && len(line.Moves) >= len(start.Moves) && slices.Equal(line.Moves[:len(start.Moves)], start.Moves)
}

func sameLine(a, b board.Line) bool { return len(a.Moves) == len(b.Moves) && startsWith(a, b) }

func (c cursor) inSolution() bool { return c.solution.ID != 0 }

// played is the line up to the board's position.
func (c cursor) played() board.Line { return prefix(c.line, c.ply) }

func (c cursor) position() board.Position { return c.played().End() }

func (c cursor) lastMove() board.Move {
	if c.ply == 0 {
		return board.NoMove
	}
	return c.line.Moves[c.ply-1]
}

func (c cursor) winnerToMove() bool {
	position := c.position()
	return position.Turn() == c.winner
}

// target is the board's position.
func (c cursor) target() solverctl.Target {
	return solverctl.Target{Line: c.played(), Winner: c.winner, Solution: c.solution.Name}
}

// root is the solution's root, or outside a solution the board's position.
func (c cursor) root() solverctl.Target {
	if c.inSolution() {
		return solverctl.TargetOf(c.solution)
	}
	return c.target()
}

// at moves along the line, no further than its ends.
func (c cursor) at(ply int) cursor {
	c.ply = max(0, min(ply, len(c.line.Moves)))
	return c
}

// to stands at the end of a line. It keeps the moves ahead if the line leads to them.
func (c cursor) to(line board.Line) cursor {
	if !startsWith(c.line, line) {
		c.line = line
	}
	return c.at(len(line.Moves))
}

func (c cursor) after(move board.Move) cursor { return c.to(c.played().Then(move)) }

// among keeps the cursor's solution while the line runs through or towards its root. Otherwise it takes the solution
// with the deepest root on the line, if there is one.
func (c cursor) among(solutions []solverctl.Summary) cursor {
	if c.inSolution() && (startsWith(c.line, c.solution.Root) || startsWith(c.solution.Root, c.line)) {
		return c
	}
	c.insists = c.insists && !c.inSolution()
	return c.adopted(solutions)
}

// adopted puts the cursor in the solution with the deepest root on its line, or in none.
func (c cursor) adopted(solutions []solverctl.Summary) cursor {
	c.solution = solverctl.Solution{}
	for _, summary := range solutions {
		deeper := !c.inSolution() || len(summary.Root.Moves) > len(c.solution.Root.Moves)
		if deeper && (!c.insists || summary.Winner == c.winner) && startsWith(c.line, summary.Root) {
			c.solution, c.winner = summary.Solution, summary.Winner
		}
	}
	return c
}

// subjectOf tells targets apart.
func subjectOf(target solverctl.Target) string {
	start := target.Line.Start
	return fmt.Sprintf("%s|%s|%s|%s|%s", target.Solution, target.Winner, start.Variant(), start.FEN(), target.Line.UCI())
}

func (c cursor) place(bottom board.Color) place {
	start := c.line.Start
	return place{c.solution.Name, start.Variant().String(), start.FEN(), c.line.UCI(), c.ply, c.winner.String(), bottom.String()}
}

// cursorAt finds a saved place again. It fails for one that was never saved, or has been edited wrongly.
func cursorAt(saved place, solutions []solverctl.Summary) (cursor, bool) {
	variant, badVariant := board.ParseVariant(saved.Variant)
	winner, badWinner := board.ParseColor(saved.Winner)
	start, badStart := board.ParseFEN(variant, saved.FEN)
	if badVariant != nil || badWinner != nil || badStart != nil {
		return cursor{}, false
	}
	line, err := board.ParseLine(start, saved.Moves)
	c := cursor{line: line, winner: winner}
	for _, summary := range solutions {
		if summary.Name == saved.Solution && summary.Winner == winner {
			c.solution = summary.Solution
		}
	}
	c = c.at(saved.Ply)
	c.insists = !c.winnerToMove()
	return c, err == nil
}
