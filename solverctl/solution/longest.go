package solution

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/internal/spill"
)

// A LongLine is one game of a solution, to its last move.
type LongLine struct {
	// Target leads to the end of the game.
	Target Target
	// Plies counts from the position that was asked about.
	Plies board.Plies
	// Fork is how many of the line's moves lead up to and include the defence that sets it apart from the lines before it.
	Fork int
}

// LongestLines lists up to count long games below a position, the longest first, and none if it is not proven.
// After the longest game of all it takes those with the most moves of their own, so that few are near-duplicates.
func (w *Service) LongestLines(ctx context.Context, target Target, count int) (lines []LongLine, err error) {
	root := target.Line.End()
	err = w.Within(ctx, target, func(s *Scope) error {
		if _, proven := s.ProvenWin(&root); !proven {
			return nil
		}
		space := spill.NewSpace(s.Limits)
		defer space.Close()
		played, err := s.playedWins(ctx, &root, space)
		if err != nil {
			return err
		}
		// Without a table, a line that ends in it would pass for a short one.
		var lack error
		checked := func(position *board.Position) (board.Move, board.Plies) {
			move, plies := played(position)
			if move == board.NoMove && lack == nil && position.Outcome() == board.Ongoing {
				lack = s.Tables.LackFor(ctx, *position)
			}
			return move, plies
		}
		walk := lineWalk{played: checked, start: len(target.Line.Moves), seen: map[board.Key]bool{}, forks: []LongLine{{Target: target}}}
		for len(lines) < count && len(walk.forks) > 0 {
			lines = append(lines, walk.follow())
		}
		slices.SortStableFunc(lines, longestFirst)
		return cmp.Or(space.Err(), lack)
	})
	return lines, err
}

// A lineWalk finds the longest lines one by one. Its forks are the defences that it has passed by.
type lineWalk struct {
	played PlayedWin
	start  int
	seen   map[board.Key]bool
	forks  []LongLine
}

func longestFirst(a, b LongLine) int {
	return cmp.Or(cmp.Compare(b.Plies, a.Plies), cmp.Compare(a.Fork, b.Fork))
}

// follow takes the best fork to the end of the game, by the toughest defences.
func (w *lineWalk) follow() LongLine {
	slices.SortStableFunc(w.forks, func(a, b LongLine) int {
		return cmp.Or(cmp.Compare(int(b.Plies)-b.Fork, int(a.Plies)-a.Fork), cmp.Compare(a.Fork, b.Fork))
	})
	line := w.forks[0]
	w.forks = w.forks[1:]
	for position := line.Target.Line.End(); position.Outcome() == board.Ongoing; {
		var move board.Move
		if position.Turn() == line.Target.Winner {
			move, _ = w.played(&position)
		} else {
			move = w.toughest(line.Target, &position)
		}
		if move == board.NoMove {
			// The rest of the line is in a table that is missing.
			return line
		}
		position.Play(move)
		line.Target = line.Target.Then(move)
	}
	// A stored length is only an upper bound.
	line.Plies = board.Plies(len(line.Target.Line.Moves) - w.start)
	return line
}

// toughest is the defence that lasts longest. The others become forks, unless they transpose into a known one.
func (w *lineWalk) toughest(target Target, position *board.Position) board.Move {
	var forks []LongLine
	for _, defence := range position.Moves() {
		next, moves := position.After(defence), len(target.Line.Moves)+1
		_, plies := w.played(&next)
		forks = append(forks, LongLine{Target: target.Then(defence), Plies: board.Plies(moves-w.start) + plies, Fork: moves})
	}
	slices.SortStableFunc(forks, longestFirst)
	for i, fork := range forks {
		next := position.After(fork.Target.Line.Moves[fork.Fork-1])
		if i > 0 && !w.seen[next.Key()] {
			w.forks = append(w.forks, fork)
		}
		w.seen[next.Key()] = true
	}
	return forks[0].Target.Line.Moves[forks[0].Fork-1]
}
