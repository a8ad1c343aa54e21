package openwork

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

// LongestLines lists up to count long games of the closed replies: the longest of each, and then their others.
func (w *Service) LongestLines(ctx context.Context, target solution.Target, parts Parts, count int) ([]solution.LongLine, error) {
	var firsts, others []solution.LongLine
	for _, part := range parts.Targets(target) {
		lines, err := w.Solutions.LongestLines(ctx, part, max(1, count-len(parts.Closed)+1))
		if err != nil {
			return nil, err
		}
		for i, line := range lines {
			if line.Plies += board.Plies(len(part.Line.Moves) - len(target.Line.Moves)); i == 0 {
				firsts = append(firsts, line)
			} else {
				others = append(others, line)
			}
		}
	}
	longestFirst := func(a, b solution.LongLine) int { return cmp.Compare(b.Plies, a.Plies) }
	slices.SortStableFunc(firsts, longestFirst)
	slices.SortStableFunc(others, longestFirst)
	lines := slices.Concat(firsts, others)
	lines = lines[:min(count, len(lines))]
	slices.SortStableFunc(lines, longestFirst)
	return lines, nil
}

// A Closed is the closed replies of a solution as one strategy, just replayed. It is an exchange.Solution that has no
// move after the open ones.
type Closed struct {
	Parts
	// Plies is the length of the longest closed reply, from the fork.
	Plies  board.Plies
	winner board.Color
	wins   *spill.Map[board.Key, proof.Win]
}

// Replay has the checker replay each closed reply. The result lives in the space, which may be nil.
func (w *Service) Replay(ctx context.Context, target solution.Target, parts Parts, space *spill.Space, progress func(board.Positions)) (*Closed, error) {
	closed, differ := &Closed{Parts: parts, winner: target.Winner, wins: spill.NewMap[board.Key, proof.Win](space)}, false
	for _, part := range parts.Targets(target) {
		replayed, _, err := w.Solutions.ReplayStored(ctx, part, space, progress)
		if err != nil {
			return nil, err
		}
		differ = closed.absorb(replayed) || differ
	}
	if differ {
		// One reply comes to a position at a higher clock than another, and its slower move must now serve both.
		return closed, closed.replayJoined(ctx, space)
	}
	return closed, space.Err()
}

// absorb keeps the longer win of each position, and frees the proof. It reports whether any had another move before.
func (c *Closed) absorb(replayed *verify.Proof) (differ bool) {
	defer replayed.Free()
	c.Plies = max(c.Plies, replayed.Plies+1)
	for key, win := range replayed.Wins() {
		i, held, met := c.wins.Find(&key)
		differ = differ || met && held.Move != win.Move
		if !met {
			c.wins.Add(&key, win)
		} else if win.Plies > held.Plies {
			c.wins.Set(i, &key, win)
		}
	}
	return differ
}

// joined is the moves of all closed replies, as a verify.Strategy.
type joined struct {
	wins *spill.Map[board.Key, proof.Win]
}

func (j joined) Choose(position *board.Position) (proof.Win, error) {
	_, win, _ := j.wins.Find(new(position.Key()))
	return proof.Win{Move: win.Move}, nil
}

func (c *Closed) replayJoined(ctx context.Context, space *spill.Space) error {
	moves := joined{c.wins}
	defer moves.wins.Free()
	c.wins = spill.NewMap[board.Key, proof.Win](space)
	for _, move := range c.Closed {
		replayed, err := verify.Check(ctx, verify.Task{Root: c.Fork.Then(move).End(), Winner: c.winner, Strategy: moves, Space: space})
		if err != nil {
			return cmp.Or(space.Err(), fmt.Errorf("the closed replies must be taken one at a time, since they play different moves in one position: %w", err))
		}
		c.absorb(replayed)
	}
	return space.Err()
}

// Positions counts the positions to know.
func (c *Closed) Positions() board.Positions { return board.Positions(c.wins.Len()) }

// Root is the fork.
func (c *Closed) Root() board.Position { return c.Fork.End() }

// Winner is the side that wins the closed replies.
func (c *Closed) Winner() board.Color { return c.winner }

// Complete speaks of the closed replies.
func (c *Closed) Complete() bool { return true }

// Win gives a position's move and its length.
func (c *Closed) Win(position *board.Position) (proof.Win, bool) {
	_, win, found := c.wins.Find(new(position.Key()))
	return win, found
}

// Wins yields each position once.
func (c *Closed) Wins() iter.Seq2[board.Key, proof.Win] {
	return func(yield func(board.Key, proof.Win) bool) {
		for _, entry := range c.wins.All() {
			if !yield(entry.Key, entry.Value) {
				return
			}
		}
	}
}
