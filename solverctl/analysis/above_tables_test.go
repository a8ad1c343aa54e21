package analysis_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/internal/fixture"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/analysis"
)

// A span is the worst and the best that the tables leave possible for White: -1 is a loss, 0 a draw and 1 a win.
type span struct{ worst, best int }

var spans = map[board.Outcome]span{board.BlackWins: {-1, -1}, board.Draw: {0, 0}, board.WhiteWins: {1, 1}, board.Ongoing: {-1, 1}}

// spanBy is plain minimax over the tables. A forced capture costs no depth.
func spanBy(tables enginepool.Endgames, position board.Position, depth int) span {
	outcome := outcomeBy(tables, position)
	_, captures := position.CountAntichessMoves()
	if forcing := depth > 0 && captures && position.Variant() == board.Antichess; !forcing {
		depth--
	}
	if outcome != board.Ongoing || depth < 0 {
		return spans[outcome]
	}
	var worst, best []int
	for _, next := range board.Successors(&position) {
		after := spanBy(tables, next, depth)
		worst, best = append(worst, after.worst), append(best, after.best)
	}
	if position.Turn() == board.White {
		return span{slices.Max(worst), slices.Max(best)}
	}
	return span{slices.Min(worst), slices.Min(best)}
}

func (s span) allows(verdict analysis.Verdict) bool {
	said := spans[verdict.Outcome]
	return said.worst <= s.best && s.worst <= said.best &&
		(!verdict.Holds(board.White) || s.best >= 0) && (!verdict.Holds(board.Black) || s.worst <= 0)
}

// missedAt finds an open position that the tables settle within a move and the forced captures, or gives -1.
func missedAt(tables enginepool.Endgames, positions []board.Position, review analysis.Review) int {
	for ply, position := range positions {
		if near := spanBy(tables, position, 1); near.worst == near.best && review.Verdicts[ply].Open() {
			return ply
		}
	}
	return -1
}

// gameAboveTables has five or six kings and rooks on two ranks, and prefers the captures that lead towards the tables.
func gameAboveTables(dice *rand.Rand, variant board.Variant) board.Line {
	for {
		placements := make([]board.Placement, 5+dice.IntN(2))
		for i, square := range dice.Perm(16)[:len(placements)] {
			piece := board.Piece{Role: board.Rook, Color: board.Color(i % 2)}
			if variant == board.Atomic && i < 2 || variant == board.Antichess && dice.IntN(2) == 0 {
				piece.Role = board.King
			}
			placements[i] = board.Placement{Piece: piece, Square: board.Square(square)}
		}
		arranged := board.Arrange(variant, board.Color(dice.IntN(2)), placements)
		clock := board.Plies(max(dice.IntN(100), dice.IntN(100)))
		start, err := board.ParseFEN(variant, new(arranged.WithClock(clock)).FEN())
		if err != nil || start.Outcome() != board.Ongoing {
			continue
		}
		line := board.Line{Start: start}
		for end := start; end.Outcome() == board.Ongoing && len(line.Moves) < 6; end = line.End() {
			moves := slices.DeleteFunc(end.Moves(), func(move board.Move) bool {
				return !end.Occupied().Has(move.To()) || new(end.After(move)).Outcome() != board.Ongoing
			})
			if len(moves) == 0 {
				moves = end.Moves()
			}
			line = line.Then(moves[dice.IntN(len(moves))])
		}
		return line
	}
}

func TestRandomGamesFromAboveTheTablesAgreeWithThem(t *testing.T) {
	fixture.SkipIfRacing(t)
	b := workbenchtest.NewBenchWith(t, workbenchtest.WithTables(t, "KKvK", "KRvK", "KKvR", "KRvR", "RRvK", "RRvR", "atomic-KRvK"))
	tables, dice := b.Tables.Endgames(), rand.New(rand.NewPCG(20, 2))
	for variant, games := range [...]int{board.Antichess: 12, board.Atomic: 30} {
		variant := board.Variant(variant)
		marks, implied := 0, 0
		for range games {
			line := gameAboveTables(dice, variant)
			positions := board.PositionsOn(line)
			workbenchtest.Must(t, b.Analyser.SearchGame(t.Context(), line, analysis.Options{Nodes: 1 << 16}))
			review := reviewed(b, line)
			if ply := missedAt(tables, positions, review); ply >= 0 {
				t.Fatalf("%s %s stays open, although the tables settle it", variant, positions[ply].FEN())
			}
			for ply, position := range positions {
				got, near := review.Verdicts[ply], spanBy(tables, position, 1)
				if far := spanBy(tables, position, 2); !far.allows(got) {
					t.Fatalf("%s %s is within %v by the tables, but reviewed as %+v", variant, position.FEN(), far, got)
				}
				if near.worst == near.best && outcomeBy(tables, position) == board.Ongoing {
					implied++
				}
				if ply == 0 {
					continue
				}
				before := review.Verdicts[ply-1]
				blunder, marked := review.BlunderAt(ply)
				if !before.Open() && !got.Open() && marked != (before.Outcome != got.Outcome) ||
					marked && !spanBy(tables, blunder.Position.After(blunder.Better.Move), 2).allows(blunder.Better.Verdict) {
					t.Fatalf("ply %d of %s from %s goes from %s to %s, with %+v", ply, line, line.Start.FEN(), before.Words(), got.Words(), blunder)
				}
				if marked {
					marks++
				}
			}
		}
		t.Logf("%s: %d marks, and %d verdicts that the tables imply above them", variant, marks, implied)
		if min(marks, implied) < 5 {
			t.Error("too little was compared")
		}
	}
}
