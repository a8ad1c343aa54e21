package analysis

import (
	"context"
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/solverctl/facts"
)

// A Review is what is proven of a game.
type Review struct {
	Line board.Line
	// Verdicts are those of the first position and of the position after each move.
	Verdicts []Verdict
	Blunders []Blunder
}

// A Blunder is a move that is proven to have a worse outcome than another.
type Blunder struct {
	// Ply counts the game's moves from 1, and Position is the one before the move.
	Ply            int
	Position       board.Position
	Played, Better Move
	// Line is the better move and, if it wins, the best play after it.
	Line []board.Move
}

// BlunderAt finds the mark of a move, counted from 1.
func (r Review) BlunderAt(ply int) (Blunder, bool) {
	if at := slices.IndexFunc(r.Blunders, func(b Blunder) bool { return b.Ply == ply }); at >= 0 {
		return r.Blunders[at], true
	}
	return Blunder{}, false
}

// Proven counts the positions that have a verdict.
func (r Review) Proven() (count int) {
	for _, verdict := range r.Verdicts {
		if !verdict.Open() {
			count++
		}
	}
	return count
}

// drawingOccurrence is that of a position with which Lichess ends a game unasked.
const drawingOccurrence = 5

// played lists a game's positions up to its end, and counts them. Other sites play on where Lichess has drawn.
func played(line board.Line) (_ []board.Position, occurrences map[board.Key]int) {
	positions, occurrences := board.PositionsOn(line), map[board.Key]int{}
	for ply, key := range board.KeysOf(positions) {
		occurrences[key]++
		if occurrences[key] == drawingOccurrence || positions[ply].Outcome() != board.Ongoing {
			return positions[:ply+1], occurrences
		}
	}
	return positions, occurrences
}

// Review reads what the file and the tables hold of a game. It searches nothing.
// A fifth occurrence is a draw, which counts for the moves that lead up to it. Other verdicts ignore the game's history.
func (a *Analyser) Review(ctx context.Context, line board.Line) (Review, error) {
	positions, occurrences := played(line)
	review := Review{Line: line, Verdicts: make([]Verdict, len(line.Moves)+1)}
	err := a.Facts.Read(ctx, func(l *facts.Ledger) error {
		last := len(positions) - 1
		end := analysisAt(l, positions[last]).Verdict
		repeats := occurrences[positions[last].Key()] == drawingOccurrence
		if repeats {
			end = drawn
		}
		for ply := last; ply < len(review.Verdicts); ply++ {
			review.Verdicts[ply] = end
		}
		for ply := last; ply > 0; ply-- {
			if repeats {
				occurrences[positions[ply].Key()]--
				repeats = review.judgeBeforeRepetition(l, ply, positions[ply-1], occurrences)
			} else {
				review.judge(l, ply, positions[ply-1])
			}
		}
		return nil
	})
	slices.Reverse(review.Blunders)
	return review, err
}

// judge finds the verdict before a move from the one after it, and marks the move if it is a blunder.
func (r *Review) judge(l *facts.Ledger, ply int, position board.Position) {
	mover, made := position.Turn(), Move{Move: r.Line.Moves[ply-1], Verdict: r.Verdicts[ply].earlier()}
	before := verdictAt(l, &position).orBy(mover, made.Verdict, position.CountMoves() == 1)
	r.Verdicts[ply-1] = before
	if !made.safe[mover.Other()] || before.Wins(mover.Other()) || made.Wins(mover) {
		return
	}
	// The move does not win, which is worth a look at every other.
	others := analysisAt(l, position)
	if before.Open() && !others.Open() {
		r.Verdicts[ply-1] = others.Verdict
	}
	at := slices.IndexFunc(others.Moves, func(m Move) bool { return m.Wins(mover) || made.Wins(mover.Other()) && m.safe[mover] })
	if at >= 0 {
		r.mark(l, ply, position, made, others.Moves[at])
	}
}

// judgeBeforeRepetition is judge for a move whose verdict rests on the game's draw by repetition. What is stored of the
// position may rest on that move, so only the other moves are read. It reports whether this verdict rests on the draw too.
func (r *Review) judgeBeforeRepetition(l *facts.Ledger, ply int, position board.Position, occurrences map[board.Key]int) bool {
	mover, made := position.Turn(), Move{Move: r.Line.Moves[ply-1], Verdict: r.Verdicts[ply]}
	safe := made.safe
	for _, other := range analysisAt(l, position).Moves {
		if other.Move == made.Move {
			continue
		}
		if occurrences[new(position.After(other.Move)).Key()] == drawingOccurrence-1 {
			other.Verdict = drawn
		}
		if other.Wins(mover) {
			r.Verdicts[ply-1] = other.Verdict
			if made.safe[mover.Other()] {
				r.mark(l, ply, position, made, other)
			}
			return false
		}
		safe[mover] = safe[mover] || other.safe[mover]
		safe[mover.Other()] = safe[mover.Other()] && other.safe[mover.Other()]
	}
	r.Verdicts[ply-1] = verdictOfSafety(safe)
	return safe[board.White] || safe[board.Black]
}

func (r *Review) mark(l *facts.Ledger, ply int, position board.Position, made, better Move) {
	r.Blunders = append(r.Blunders, Blunder{Ply: ply, Position: position, Played: made, Better: better, Line: bestPlay(l, position, better)})
}

// SearchGame tries to settle every position of a game, and stores what it proves.
func (a *Analyser) SearchGame(ctx context.Context, line board.Line, options Options) error {
	var subjects []*subject
	positions, _ := played(line)
	// Late positions are the easiest, and their proofs serve the earlier ones. A forced move has the verdict of the next.
	for ply, position := range slices.Backward(positions) {
		if len(subjects) == 0 || position.CountMoves() > 1 {
			subjects = append(subjects, &subject{line: board.Prefix(line, ply)})
		}
	}
	return a.settle(ctx, subjects, options, func() { weighByNeighbours(subjects) })
}

// weighByNeighbours gives the most to the positions next to a settled one, where a mark can be found.
func weighByNeighbours(subjects []*subject) {
	const leastWeight = 1.0 / 64
	for i, each := range subjects {
		distance := i + 1 // the game's end counts as settled
		for j, other := range subjects {
			if other.finished() {
				distance = min(distance, max(i-j, j-i))
			}
		}
		each.weight = max(leastWeight, math.Pow(4, float64(1-distance)))
	}
}
