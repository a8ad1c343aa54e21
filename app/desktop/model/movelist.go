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
	// better holds the review's line for each marked ply, and suggested those of its moves that the user has not been to.
	better    map[int]board.Line
	suggested map[*pgn.Node]bool
}

func newMoveList(start board.Position) *MoveList { return moveListOf(&pgn.Game{Start: start}) }

func moveListOf(game *pgn.Game) *MoveList {
	return &MoveList{Tree: game, played: len(game.MainLine().Moves), better: map[int]board.Line{}, suggested: map[*pgn.Node]bool{}}
}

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
	for _, node := range l.nodesOn(line) {
		delete(l.suggested, node)
	}
	return line.Then(rest.MainLine().Moves...)
}

// nodesOn follows a line as far as the list has it.
func (l *MoveList) nodesOn(line board.Line) (nodes []*pgn.Node) {
	choices := l.Tree.Moves
	for _, move := range line.Moves {
		at := slices.IndexFunc(choices, func(n *pgn.Node) bool { return n.Move == move })
		if at < 0 {
			break
		}
		nodes, choices = append(nodes, choices[at]), choices[at].Next
	}
	return nodes
}

// suggest makes a line the first variation of a marked ply. It replaces the line that earlier proofs gave, as far as
// the user has not been there.
func (l *MoveList) suggest(ply int, line board.Line) {
	earlier := l.better[ply]
	if board.SameLine(earlier, line) {
		return
	}
	l.better[ply] = line
	for i, node := range slices.Backward(l.nodesOn(earlier)) {
		if l.suggested[node] && len(node.Next) == 0 {
			delete(l.suggested, node)
			l.remove(board.Prefix(earlier, i+1))
		}
	}
	known := len(l.nodesOn(line))
	analysis.AddLine(&l.Tree.Moves, line.Moves)
	nodes := l.nodesOn(line)
	for _, node := range nodes[known:] {
		l.suggested[node] = true
	}
	choices := analysis.AddLine(&l.Tree.Moves, line.Moves[:ply-1])
	if at := slices.Index(*choices, nodes[ply-1]); at > 1 {
		*choices = slices.Insert(slices.Delete(*choices, at, at+1), 1, nodes[ply-1])
	}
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

// Copy is the main line with its variations, to be annotated or written in the background. PGN has no moves after
// a game's end, so what was played on from there becomes a variation that repeats the last move.
func (l *MoveList) Copy() *pgn.Game {
	game := *l.Tree
	game.Moves = copied(game.Moves)
	if l.played > 0 {
		choices := analysis.AddLine(&game.Moves, l.MainLine().Moves[:l.played-1])
		if last := (*choices)[0]; len(last.Next) > 0 {
			*choices = append(*choices, &pgn.Node{Move: last.Move, Next: last.Next})
			last.Next = nil
		}
	}
	return &game
}

func copied(nodes []*pgn.Node) []*pgn.Node {
	copies := make([]*pgn.Node, len(nodes))
	for i, n := range nodes {
		copies[i] = &pgn.Node{Move: n.Move, NAGs: slices.Clone(n.NAGs), Before: n.Before, Comments: slices.Clone(n.Comments), Next: copied(n.Next)}
	}
	return copies
}
