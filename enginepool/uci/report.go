package uci

import (
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// A Line is an engine's variation: one or more legal moves, and what the engine says that they are worth.
type Line struct {
	Moves []board.Move
	Score Score
	Depth Depth
}

// A Report is the state of a search at one moment.
type Report struct {
	// Nodes is the effort so far.
	Nodes proof.Nodes
	// Lines start with different moves, the best first. There is at least one, and its score is not a mere bound.
	Lines []Line
}

// Best is the first line.
func (r Report) Best() Line { return r.Lines[0] }

// A collector gathers info lines, which come one variation at a time, into reports.
type collector struct {
	position board.Position
	allowed  []board.Move
	width    int
	deliver  func(Report)

	nodes    proof.Nodes
	pending  []Line
	sawLines bool
}

// add takes the words that follow "info". Its error says what nonsense they hold.
func (c *collector) add(words []string) error {
	parsed, err := parseInfo(words)
	if err != nil {
		return fmt.Errorf("printed nonsense: %w", err)
	}
	if parsed.rank == 1 && len(parsed.moves) > 0 {
		c.flush()
	}
	c.nodes = max(c.nodes, parsed.nodes)
	if !parsed.scored || len(parsed.moves) == 0 {
		return nil
	}
	line := Line{Moves: LegalPrefix(c.position, parsed.moves), Score: parsed.score, Depth: parsed.depth}
	if len(line.Moves) == 0 {
		return fmt.Errorf("played the illegal move %s in %s", parsed.moves[0], c.position.FEN())
	}
	c.sawLines = true
	opens := parsed.rank == 1 && !parsed.bound
	follows := parsed.rank > 1 && len(c.pending) > 0
	if (opens || follows) && c.wants(line.Moves[0]) {
		c.pending = append(c.pending, line)
	}
	if parsed.rank >= c.width {
		c.flush()
	}
	return nil
}

// wants drops a move that came twice, or that an engine without "searchmoves" was not meant to try.
func (c *collector) wants(move board.Move) bool {
	return slices.Contains(c.allowed, move) &&
		!slices.ContainsFunc(c.pending, func(line Line) bool { return line.Moves[0] == move })
}

func (c *collector) flush() {
	if len(c.pending) > 0 {
		c.deliver(Report{Nodes: c.nodes, Lines: c.pending})
		c.pending = nil
	}
}

// LegalPrefix cuts a line at an illegal move. Honest engines that read their lines from a hash table print some.
func LegalPrefix(position board.Position, moves []board.Move) []board.Move {
	for i, move := range moves {
		if !position.IsLegal(move) {
			return moves[:i]
		}
		position.Play(move)
	}
	return moves
}
