package model

import (
	"slices"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/analysis"
)

// A MoveList is a tree of the moves that have been on the board: a game, or the first line played, with variations.
type MoveList struct {
	Tree *pgn.Game
	// played is how many moves of the main line are a game's, which stay whatever is tried.
	played int
	// tentative is the last move that was only stepped to from its neighbour in the table.
	tentative *pgn.Node
}

func newMoveList(start board.Position) *MoveList { return &MoveList{Tree: &pgn.Game{Start: start}} }

// MainLine is the game without what has been played on from its end.
func (l *MoveList) MainLine() board.Line {
	if l.played > 0 {
		return board.Prefix(l.Tree.MainLine(), l.played)
	}
	return l.Tree.MainLine()
}

// add enters a line, and gives it with the moves that the list has after it.
func (l *MoveList) add(line board.Line) board.Line {
	rest := pgn.Game{Moves: *analysis.AddLine(&l.Tree.Moves, line.Moves)}
	return line.Then(rest.MainLine().Moves...)
}

// step enters a neighbour of the last move. It takes the place of the one before, so that looking through a table
// leaves no trail.
func (l *MoveList) step(parent board.Line, move board.Move) {
	choices := analysis.AddLine(&l.Tree.Moves, parent.Moves)
	*choices = slices.DeleteFunc(*choices, func(n *pgn.Node) bool { return n == l.tentative && len(n.Next) == 0 })
	known := len(*choices)
	analysis.AddLine(choices, []board.Move{move})
	if len(*choices) > known {
		l.tentative = (*choices)[known]
	}
}

// CanDelete is false for a move of the game itself.
func (l *MoveList) CanDelete(line board.Line) bool {
	return l.played == 0 || !board.StartsWith(l.MainLine(), line)
}

func (l *MoveList) remove(line board.Line) {
	last := len(line.Moves) - 1
	choices := analysis.AddLine(&l.Tree.Moves, line.Moves[:last])
	*choices = slices.DeleteFunc(*choices, func(n *pgn.Node) bool { return n.Move == line.Moves[last] })
}

// Copy is the main line with its variations, to be annotated or written in the background.
func (l *MoveList) Copy() *pgn.Game {
	game := *l.Tree
	game.Moves = copied(game.Moves)
	*analysis.AddLine(&game.Moves, l.MainLine().Moves) = nil
	return &game
}

func copied(nodes []*pgn.Node) []*pgn.Node {
	copies := make([]*pgn.Node, len(nodes))
	for i, n := range nodes {
		copies[i] = &pgn.Node{Move: n.Move, NAGs: slices.Clone(n.NAGs), Before: n.Before, Comments: slices.Clone(n.Comments), Next: copied(n.Next)}
	}
	return copies
}
