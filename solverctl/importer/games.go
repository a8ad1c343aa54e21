package importer

import (
	"fmt"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// An ImportedGame says where a plain game left a solution.
type ImportedGame struct {
	// Number counts the file's games from 1. Players is empty if the tags do not name them.
	Number  int
	Players string
	Parting Parting
	// Solution and Winner are those of the solution that the game followed the furthest, and Line leads to where
	// it left. All are zero if it met none.
	Solution string
	Winner   board.Color
	Line     board.Line
	// Played is the game's move there, and Wanted the solution's. Either may be NoMove.
	Played, Wanted board.Move
}

// A Parting is the way in which a game and a solution parted.
type Parting string

// The partings.
const (
	NeverMet Parting = "never-met"
	// Deviated says that the winner played another move.
	Deviated Parting = "deviated"
	// OutOfSolution says that the solution has no move for the position yet.
	OutOfSolution Parting = "out-of-solution"
	// Followed says that the game's moves ended first.
	Followed Parting = "followed"
)

// String is as in "Game 3 (Ann - Bob): left 1.e3 g6 with 4. Qh5, where the solution plays 4. Nf3".
func (g ImportedGame) String() string {
	text, position := fmt.Sprintf("Game %d", g.Number), g.Line.End()
	if g.Players != "" {
		text += " (" + g.Players + ")"
	}
	switch g.Parting {
	case Deviated:
		return fmt.Sprintf("%s: left %s with %s, where the solution plays %s", text, g.Solution, position.NumberedSAN(g.Played), position.NumberedSAN(g.Wanted))
	case OutOfSolution:
		return fmt.Sprintf("%s: left %s at %s, where the solution has no move yet", text, g.Solution, position.NumberedSAN(g.Played))
	case Followed:
		return fmt.Sprintf("%s: followed %s to its last move", text, g.Solution)
	}
	return text + ": meets no solution"
}

type gameReader struct {
	*facts.Ledger
	roots  map[solution.WorkKey]record.Solution
	scopes map[record.SolutionID]*solution.Scope
}

func newGameReader(l *facts.Ledger, roots map[solution.WorkKey]record.Solution) *gameReader {
	return &gameReader{l, roots, map[record.SolutionID]*solution.Scope{}}
}

func (r *gameReader) follow(number int, game *pgn.Game) ImportedGame {
	line, furthest := game.MainLine(), ImportedGame{Parting: NeverMet}
	positions := board.PositionsOn(line)
	meet := func(solution record.Solution, ply int) {
		if met := r.leave(solution, line, positions, ply); furthest.Parting == NeverMet || len(met.Line.Moves) > len(furthest.Line.Moves) {
			furthest = met
		}
	}
	for ply, key := range board.KeysOf(positions) {
		for _, winner := range []board.Color{board.White, board.Black} {
			if solution, isRoot := r.roots[solution.WorkKey{Position: key, Winner: winner}]; isRoot {
				meet(solution, ply)
			}
		}
	}
	if furthest.Parting == NeverMet && len(r.roots) > 0 {
		if solution, ply := r.transposition(positions); solution.ID != 0 {
			meet(solution, ply)
		}
	}
	furthest.Number, furthest.Players = number, playersOf(game)
	return furthest
}

// transposition finds the first position of a game that lies in a solution, without the game having passed its root.
func (r *gameReader) transposition(positions []board.Position) (record.Solution, int) {
	r.Fetch(board.KeysOf(positions))
	for ply, position := range positions {
		if len(r.WinsOf(position.Key())) == 0 {
			continue
		}
		if solution, _ := solution.Of(r.Ledger, solution.Target{Line: board.Line{Start: position}, Winner: position.Turn()}); solution.ID != 0 {
			return solution, ply
		}
	}
	return record.Solution{}, 0
}

// leave follows a game from a position of a solution until the two part.
func (r *gameReader) leave(sol record.Solution, line board.Line, positions []board.Position, ply int) ImportedGame {
	if r.scopes[sol.ID] == nil {
		r.scopes[sol.ID] = solution.ScopeIn(r.Ledger, sol, sol.Winner)
	}
	game := ImportedGame{Parting: Followed, Solution: sol.Name, Winner: sol.Winner, Line: line}
	for ; ply < len(line.Moves) && positions[ply].Outcome() == board.Ongoing; ply++ {
		if positions[ply].Turn() != sol.Winner {
			continue
		}
		if wanted := moveFor(r.scopes[sol.ID], &positions[ply], line.Moves[ply]); wanted != line.Moves[ply] {
			game.Parting, game.Line.Moves, game.Played, game.Wanted = Deviated, line.Moves[:ply], line.Moves[ply], wanted
			if wanted == board.NoMove {
				game.Parting = OutOfSolution
			}
			break
		}
	}
	return game
}

// moveFor is the solution's move at any trust. In an ending, a played move that wins as fast as any counts as that.
func moveFor(s *solution.Scope, position *board.Position, played board.Move) board.Move {
	result := s.Result(position)
	if result.Gate == proof.TablebaseGate {
		for _, move := range s.Endgames.WinningMoves(position) {
			if move == played {
				return move
			}
		}
	}
	if assumed, found := s.WinsOf(position.Key()).Best(proof.Assumed, position.Clock()); found && result.Move == board.NoMove {
		return assumed.Move
	}
	return result.Move
}
