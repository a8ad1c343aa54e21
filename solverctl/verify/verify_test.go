package verify_test

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

func TestFiguresOfARealProof(t *testing.T) {
	task, _ := provenTask(t, "e4", board.Black)
	proof := mustPass(t, task)
	wantTrueFigures(t, proof)
	if proof.Stored != proof.Positions || !maps.Equal(maps.Collect(proof.StoredWins()), maps.Collect(proof.Wins())) {
		t.Errorf("with no tables, %d of %d positions are stored", proof.Stored, proof.Positions)
	}
}

func TestKnownWinsAreLeaves(t *testing.T) {
	task, strategy := provenTask(t, "e4", board.Black)
	whole := mustPass(t, task)
	for key, win := range whole.Wins() {
		if win.Plies < 12 {
			delete(strategy, key)
		}
	}
	task.Known = chooser(func(position *board.Position) proof.Win {
		win, _ := whole.Win(position)
		return win
	})
	proof := mustPass(t, task)
	if proof.Plies != whole.Plies || proof.DTZ != whole.DTZ || proof.Complete() || proof.Positions >= whole.Positions {
		t.Errorf("got %+v, from %+v", proof, whole)
	}
	task.Strategy = nil
	if proof := mustPass(t, task); proof.Move != whole.Move || proof.Plies != whole.Plies || proof.Positions != 0 {
		t.Errorf("a known root gives %+v", proof)
	}
}

func TestAKnownWinMustBeSafeAtItsClock(t *testing.T) {
	task := taskOf(t, good)
	move, _ := board.ParseUCI("h1h8")
	known := proof.Win{Move: move, Plies: 4, DTZ: 4}
	task.Strategy, task.Known = nil, chooser(func(*board.Position) proof.Win { return known })
	task.Root = task.Root.WithClock(95)
	mustPass(t, task)
	task.Root = task.Root.WithClock(96)
	mustReject(t, task, verify.FiftyMoves)
	known.DTZ = 0
	mustReject(t, task, verify.WrongLength)
}

func TestAPinIsPlayedEvenIfLonger(t *testing.T) {
	task := taskOf(t, good)
	detour := lineOf(t, board.Antichess, task.Root.FEN(), "Ba8 Rg1")
	pinned := board.Line{Start: detour.Start, Moves: detour.Moves[:1]}.End()
	shortest, stated := newOracle(8, 0), mustPass(t, task)
	task.Pins = verify.Moves{pinned.Key(): detour.Moves[1]}
	task.Strategy = chooser(func(position *board.Position) proof.Win {
		win, ok := stated.Win(position)
		if !ok {
			win, _ = shortest.Choose(position)
		}
		return win
	})
	proof := mustPass(t, task)
	wantTrueFigures(t, proof)
	if proof.Plies <= stated.Plies {
		t.Errorf("the pin left the length at %d", proof.Plies)
	}
}

// smallPosition has a pawn for each side, whose moves bring positions about at several clocks.
func smallPosition(random *rand.Rand) board.Position {
	squares := random.Perm(48)
	var placements []board.Placement
	for i, piece := range []board.Piece{
		{Role: board.Knight + board.Role(random.IntN(5)), Color: board.White},
		{Role: board.King, Color: board.Black},
		{Role: board.Pawn, Color: board.Black},
		{Role: board.Pawn, Color: board.White},
	}[:3+random.IntN(2)] {
		placements = append(placements, board.Placement{Piece: piece, Square: board.Square(8 + squares[i])})
	}
	position := board.Arrange(board.Antichess, board.White, placements)
	return position.WithClock(board.Plies(94 + random.IntN(6)))
}

func TestTablesAndClocksOnSmallPositions(t *testing.T) {
	random, checked := rand.New(rand.NewPCG(4, 4)), 0
	for range 200 {
		root, table := smallPosition(random), newOracle(6, 3)
		task := verify.Task{Root: root, Winner: board.White, Strategy: table}
		fastest := table.Probe(&root)
		if fastest.Plies == 0 {
			continue
		}
		checked++
		wantTrueFigures(t, mustPass(t, task))
		task.Endgames = table
		trusting := mustPass(t, task)
		task.PlayOut = true
		played := mustPass(t, task)
		wantTrueFigures(t, played)
		if trusting.Plies != fastest.Plies || played.Plies != fastest.Plies || trusting.Stored != played.Stored ||
			trusting.DTZ < played.DTZ || !slices.Contains(table.WinningMoves(&root), trusting.Move) {
			t.Fatalf("%s wins in %d: got %+v and %+v", root.FEN(), fastest.Plies, trusting, played)
		}
		for key := range played.StoredWins() {
			if position := key.Position(); position.Occupied().Count() <= 3 {
				t.Fatalf("%s is stored", position.FEN())
			}
		}
	}
	if checked < 40 {
		t.Errorf("only %d positions were wins", checked)
	}
}

// lyingTable calls every position a win, with its first move.
type lyingTable struct{}

func (lyingTable) MaxPieces() int { return 4 }

func (lyingTable) Probe(*board.Position) enginepool.Ending {
	return enginepool.Ending{Result: enginepool.EndingWin, Plies: 2}
}

func (l lyingTable) WithContext(context.Context) enginepool.Endgames { return l }

func (lyingTable) WinningMoves(position *board.Position) []board.Move { return position.Moves()[:1] }

func TestPlayingOutDoesNotTrustTheTable(t *testing.T) {
	root := lineOf(t, board.Antichess, "8/8/8/8/8/8/1k6/K7 w", "").Start
	mustReject(t, verify.Task{Root: root, Winner: board.White, Endgames: lyingTable{}, PlayOut: true}, verify.Lost)
}

// Black's king and pawn can move in either order, so the same positions come at clock 0 and at higher ones.
// Each ends in a known win, which is quick at a low clock, and slow or missing at a high one.
func TestAPositionIsSettledAtItsHighestClock(t *testing.T) {
	for _, fen := range []string{"k7/8/p7/8/8/8/8/6KR b", "6kr/8/8/8/8/P7/8/K7 w"} {
		root := lineOf(t, board.Antichess, fen, "").Start
		winner := root.Turn().Other()
		// The winner's king steps aside twice, and a third move leads to the known wins.
		aside := func(position *board.Position) board.Move {
			king := position.Pieces(winner, board.King).First()
			return board.NewMove(king, king-1, board.NoRole)
		}
		task := verify.Task{Root: root, Winner: winner, Strategy: chooser(func(position *board.Position) proof.Win {
			if position.Pieces(winner, board.King).First().File() == 4 {
				return proof.Win{}
			}
			return proof.Win{Move: aside(position)}
		})}
		slowIsKnown := true
		task.Known = chooser(func(position *board.Position) proof.Win {
			movedPawnOnce := position.Role(board.Pawn).First().Rank() == 4-board.Rank(winner)
			switch {
			case !movedPawnOnce:
				return proof.Win{Move: aside(position), Plies: 2, DTZ: 1}
			case position.Clock() <= 1 || !slowIsKnown:
				return proof.Win{Move: aside(position), Plies: 100, DTZ: 99}
			default:
				return proof.Win{Move: aside(position), Plies: 200, DTZ: 1}
			}
		})
		proof := mustPass(t, task)
		for key, win := range proof.Wins() {
			// Unless the pawn has gone too far, some defence reaches a position that another order reaches at a high clock.
			position := key.Position()
			if rank := position.Role(board.Pawn).First().Rank(); rank != 3+board.Rank(winner) && win.Plies < 200 {
				t.Errorf("%s keeps the length %d of a win that was replaced", position.FEN(), win.Plies)
			}
		}
		if proof.Plies != 205 {
			t.Errorf("%s: got %d plies", fen, proof.Plies)
		}
		slowIsKnown = false
		mustReject(t, task, verify.FiftyMoves)
	}
}

// White's kings wander, and a pawn moves whenever the clock runs short, while Black's bishop is shut in.
func TestAVeryLongLine(t *testing.T) {
	root := lineOf(t, board.Antichess, "b7/3p1p1p/p1pP1P1P/P1P5/8/5P1P/P1P2P1P/KK1K2KK w", "").Start
	random, seen := rand.New(rand.NewPCG(5, 5)), map[board.Bitboard]bool{}
	var plan []board.Move
	for p := root; ; {
		moves := slices.DeleteFunc(p.Moves(), func(move board.Move) bool {
			next := p.After(move)
			if p.Clock() >= 96 {
				return !p.IsZeroing(move) || move.To() != move.From()+8
			}
			return p.IsZeroing(move) || move.To().Rank() > 1 || seen[next.Side(board.White)]
		})
		if len(moves) == 0 {
			break
		}
		plan = append(plan, moves[random.IntN(len(moves))])
		p.Play(plan[len(plan)-1])
		seen[p.Side(board.White)] = true
		p.Play(p.Moves()[0])
	}
	proof := mustPass(t, verify.Task{
		Root: root, Winner: board.White,
		Strategy: chooser(func(position *board.Position) proof.Win {
			if i := int(position.MoveNumber()) - 1; i < len(plan) {
				return proof.Win{Move: plan[i]}
			}
			return proof.Win{}
		}),
		Known: chooser(func(position *board.Position) proof.Win {
			return proof.Win{Move: position.Moves()[0], Plies: 2, DTZ: 1}
		}),
	})
	if int(proof.Plies) != 2*len(plan)+2 || proof.Plies < 1000 {
		t.Errorf("a plan of %d moves gives %d plies", len(plan), proof.Plies)
	}
}

func walk(t testing.TB, fen string) verify.Task {
	return verify.Task{Root: lineOf(t, board.Antichess, fen, "").Start, Winner: board.White, Strategy: chooser(pawnWalk)}
}

func TestStopsWhenAsked(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	task := walk(t, "k7/7p/k7/8/k7/k7/7P/k7 b")
	var reports []board.Positions
	task.Progress = func(reached board.Positions) {
		if reports = append(reports, reached); len(reports) == 2 {
			stop()
		}
	}
	if _, err := verify.Check(ctx, task); !errors.Is(err, context.Canceled) || len(reports) != 2 || reports[0] >= reports[1] {
		t.Errorf("got %v after %v", err, reports)
	}
}

type failingStrategy struct{ err error }

func (f failingStrategy) Choose(*board.Position) (proof.Win, error) {
	return proof.Win{}, f.err
}

func TestAFailedLookupIsNotARejection(t *testing.T) {
	task, failure := taskOf(t, good), errors.New("the disk is gone")
	task.Strategy = failingStrategy{failure}
	if _, err := verify.Check(t.Context(), task); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCheck(b *testing.B) {
	task, _ := provenTask(b, "d3", board.Black)
	var positions board.Positions
	for b.Loop() {
		positions += mustPass(b, task).Positions
	}
	b.ReportMetric(float64(positions)/float64(b.N), "positions")
	b.ReportMetric(float64(positions)/b.Elapsed().Seconds(), "positions/s")
}
