package analysis_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/analysis"
)

const threeReversals = "1. e3 b5 2. Bxb5 Bb7 3. Bxd7 Bxg2 4. Bxe8 Bxh1 5. Bxf7 Qxd2 6. Bxg8 Qxc2 7. Qxc2 Rxg8 8. Qxh7 Rh8 9. Qxh8 Bg2 10. Qxg7 Bxg7"

func reviewed(b *workbenchtest.Bench, line board.Line) analysis.Review {
	b.T.Helper()
	review, err := b.Analyser.Review(b.T.Context(), line)
	workbenchtest.Must(b.T, err)
	return review
}

func looked(b *workbenchtest.Bench, position board.Position) analysis.Analysis {
	b.T.Helper()
	found, err := b.Analyser.Look(b.T.Context(), position)
	workbenchtest.Must(b.T, err)
	return found
}

// lateMarks leaves out the blunders before 8...Rh8, which take seconds to prove.
func lateMarks(review analysis.Review) []analysis.Blunder {
	return slices.DeleteFunc(slices.Clone(review.Blunders), func(b analysis.Blunder) bool { return b.Ply < 16 })
}

func TestAGamesReversalsAreMarkedAndAnnotatedOnce(t *testing.T) {
	b := workbenchtest.NewBench(t)
	games, err := analysis.ReadGames(strings.NewReader(strings.Replace(threeReversals, "Rh8", "Rh8! {mine}", 1)), board.Antichess)
	workbenchtest.Must(t, err)
	game, line := games[0].Game, games[0].MainLine()
	if marks := reviewed(b, line).Blunders; len(marks) > 0 {
		t.Fatalf("before any proof there are the marks %+v", marks)
	}
	ctx, enough := context.WithTimeout(t.Context(), workbenchtest.GiveUpAfter)
	defer enough()
	workbenchtest.Must(t, b.Analyser.SearchGame(ctx, line, analysis.Options{Proved: func() {
		if review, err := b.Analyser.Review(ctx, line); err == nil && len(lateMarks(review)) == 3 {
			enough()
		}
	}}))
	b.Restart()
	review := reviewed(b, line)
	var marks []string
	for _, blunder := range lateMarks(review) {
		marks = append(marks, blunder.Position.NumberedSAN(blunder.Played.Move))
		if end := (board.Line{Start: blunder.Position, Moves: blunder.Line}).End(); end.Outcome() != board.WinFor(blunder.Position.Turn()) {
			t.Errorf("the better line at ply %d ends in %s", blunder.Ply, end.FEN())
		}
	}
	if !slices.Equal(marks, []string{"8... Rh8", "9. Qxh8", "9... Bg2"}) {
		t.Fatalf("the marks are %q", marks)
	}

	var once, twice bytes.Buffer
	for _, text := range []*bytes.Buffer{&once, &twice} {
		review.Annotate(game)
		workbenchtest.Must(t, pgn.Write(text, game))
	}
	if text := strings.Join(strings.Fields(once.String()), " "); once.String() != twice.String() || !board.SameLine(game.MainLine(), line) ||
		!strings.Contains(text, "Rh8 $4 { mine } { Loses a won game.") || !strings.Contains(text, "( 9. Qxg7 Bxg7") {
		t.Errorf("annotated once:\n%s\nand twice:\n%s", &once, &twice)
	}
}

func TestEveryMoveIsJudgedForBothSidesWithTheBestFirst(t *testing.T) {
	b, line := workbenchtest.NewBench(t), workbenchtest.Ending(t, "rn3b1Q/p1p1p1p1/8/8/8/4P3/PP3P1P/RNB1K1Nb b - - 0 9").Line
	var estimates analysis.Estimates
	workbenchtest.Must(t, b.Analyser.Search(t.Context(), line, analysis.Options{Nodes: 1 << 19}, func(latest analysis.Estimates) { estimates = latest }))
	found := looked(b, line.End()).With(estimates)
	var words []string
	for _, move := range found.Moves {
		words = append(words, move.Words())
		if move.Open() != move.Estimate.Known() {
			t.Errorf("%s is %s, with the estimate %+v", move.Move, move.Words(), move.Estimate)
		}
		if winner, won := move.Winner(); won {
			target := workbenchtest.TargetAfter(t, line.End(), move.Move.String())
			target.Winner = winner
			if proof := b.Certificate(target); proof.Plies+1 != move.Plies {
				t.Errorf("%s wins in %d plies, and its certificate in 1 + %d", move.Move, move.Plies, proof.Plies)
			}
		}
	}
	words = slices.DeleteFunc(slices.Compact(words), func(word string) bool { return word == "open" })
	if g6, _ := board.ParseUCI("g7g6"); !slices.Equal(words, []string{"Black wins", "White wins"}) || !found.Of(g6).Wins(board.Black) || found.Verdict != found.Moves[0].Verdict {
		t.Errorf("the order is %q, in %+v", words, found)
	}
}

// outcomeBy is what the tables say of a position, or of all its moves.
func outcomeBy(tables enginepool.Endgames, position board.Position) board.Outcome {
	mover := position.Turn()
	if position.Outcome() != board.Ongoing {
		return position.Outcome()
	}
	switch tables.Probe(&position).Result {
	case enginepool.EndingWin:
		return board.WinFor(mover)
	case enginepool.EndingLoss:
		return board.WinFor(mover.Other())
	case enginepool.EndingUnknown:
		return board.Ongoing
	default:
		return board.Draw
	}
}

func TestRandomGamesAgreeWithTheTables(t *testing.T) {
	with := workbenchtest.NewBenchWith(t, workbenchtest.WithTables(t, "KKvK", "KRvK", "KKvR", "KRvR", "RRvK", "RRvR"))
	without, tables, dice := workbenchtest.NewBench(t), with.Tables.Endgames(), rand.New(rand.NewPCG(20, 1))
	marks, draws, proofs := 0, 0, 0
	for range 40 {
		line := board.Line{Start: workbenchtest.RandomEnding(dice, 3, []board.Role{board.King, board.Rook})}
		for end := line.Start; end.Outcome() == board.Ongoing && len(line.Moves) < 8; end = line.End() {
			line = line.Then(end.Moves()[dice.IntN(end.CountMoves())])
		}
		workbenchtest.Must(t, without.Analyser.SearchGame(t.Context(), line, analysis.Options{Nodes: 1 << 13}))
		read, searched, positions := reviewed(with, line), reviewed(without, line), board.PositionsOn(line)
		for ply, position := range positions {
			want := outcomeBy(tables, position)
			if got, proven := read.Verdicts[ply], searched.Verdicts[ply]; want == board.Ongoing || got.Outcome != want || !proven.Open() && proven.Outcome != want {
				t.Fatalf("%s is %s by the tables, but read as %s and proven as %s", position.FEN(), want, got.Words(), proven.Words())
			} else if !proven.Open() && proven.Plies > 1 {
				proofs++
			} else if want == board.Draw {
				draws++
			}
			for _, move := range looked(with, position).Moves {
				if move.Outcome != outcomeBy(tables, position.After(move.Move)) {
					t.Fatalf("%s in %s is read as %s", move.Move, position.FEN(), move.Words())
				}
			}
			if ply == 0 {
				continue
			}
			before := outcomeBy(tables, positions[ply-1])
			blunder, marked := read.BlunderAt(ply)
			_, markedByProofs := searched.BlunderAt(ply)
			if marked != (before != want) || markedByProofs && !marked || marked && outcomeBy(tables, blunder.Position.After(blunder.Better.Move)) != before {
				t.Fatalf("ply %d of %s from %s goes from %s to %s: marked %t and %t, with %+v", ply, line, line.Start.FEN(), before, want, marked, markedByProofs, blunder)
			} else if marked {
				marks++
			}
		}
	}
	if min(marks, draws, proofs) < 10 {
		t.Errorf("only %d marks, %d draws and %d proofs were compared", marks, draws, proofs)
	}
}

func TestMovesAfterTheEndOfAGameAreNotMarked(t *testing.T) {
	// The first move is the hundredth without a capture.
	games, err := analysis.ReadGames(strings.NewReader("[FEN \"7r/8/8/8/8/8/8/R7 w - - 99 80\"]\n80. Ra2 Rb8 81. Rb2 Rxb2"), board.Antichess)
	workbenchtest.Must(t, err)
	review := reviewed(workbenchtest.NewBench(t), games[0].MainLine())
	if slices.ContainsFunc(review.Verdicts, func(v analysis.Verdict) bool { return v.Outcome != board.Draw }) || len(review.Blunders) > 0 {
		t.Errorf("got %+v", review)
	}
}
