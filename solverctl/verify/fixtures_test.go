package verify_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/internal/fixture"
	"lastpiece/solverctl/verify"
)

var lineOf = fixture.Line

// provenTask is an opening with the real prover's strategy.
func provenTask(t testing.TB, moves string, winner board.Color) (verify.Task, verify.Moves) {
	t.Helper()
	p, err := prover.New(prover.Config{Memory: 256 << 20})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = p.Close() }()
	root := lineOf(t, board.Antichess, "", moves).End()
	answer, err := p.Analyse(t.Context(), enginepool.Question{Position: root, Winner: winner, Budget: 100_000_000})
	if err != nil || answer.Verdict != enginepool.Won {
		t.Fatalf("%s: verdict %d, %v", moves, answer.Verdict, err)
	}
	strategy := verify.Moves(answer.Strategy)
	return verify.Task{Root: root, Winner: winner, Strategy: strategy}, strategy
}

func mustPass(t testing.TB, task verify.Task) *verify.Proof {
	t.Helper()
	proof, err := verify.Check(t.Context(), task)
	if err != nil {
		t.Fatalf("from %s: %v", task.Root.FEN(), err)
	}
	return proof
}

func mustReject(t *testing.T, task verify.Task, fault verify.Fault) verify.Rejection {
	t.Helper()
	_, err := verify.Check(t.Context(), task)
	rejection, ok := errors.AsType[*verify.Rejection](err)
	if !ok || rejection.Fault != fault || !strings.Contains(err.Error(), rejection.Line.String()) {
		t.Fatalf("from %s: got %v, want fault %d", task.Root.FEN(), err, fault)
	}
	return *rejection
}

// chooser is a function as a Strategy and as Facts.
type chooser func(position *board.Position) proof.Win

func (c chooser) Choose(position *board.Position) (proof.Win, error) { return c(position), nil }

func (c chooser) ProvenWin(position *board.Position) (proof.Win, bool) {
	win := c(position)
	return win, win.Move != board.NoMove
}

// pawnWalk wins for White by walking into stalemate while Black's kings, too far away, try everything.
func pawnWalk(position *board.Position) proof.Win {
	pawn := position.Side(board.White).First()
	return proof.Win{Move: board.NewMove(pawn, pawn+8, board.NoRole)}
}

// An oracle finds the fastest short wins at any clock by trying everything. It serves as a table too.
type oracle struct {
	within board.Plies
	pieces int
	memo   map[oracleQuestion]bool
}

type oracleQuestion struct {
	key          board.Key
	clock, plies board.Plies
	winner       board.Color
}

func newOracle(within board.Plies, pieces int) *oracle {
	return &oracle{within, pieces, map[oracleQuestion]bool{}}
}

func (o *oracle) wins(position board.Position, winner board.Color, plies board.Plies) bool {
	if outcome := position.Outcome(); outcome != board.Ongoing || plies == 0 {
		return outcome == board.WinFor(winner)
	}
	question := oracleQuestion{position.Key(), max(position.Clock(), board.ClockLimit-plies), plies, winner}
	if answer, ok := o.memo[question]; ok {
		return answer
	}
	attacking := position.Turn() == winner
	answer := !attacking
	for _, move := range position.Moves() {
		if o.wins(position.After(move), winner, plies-1) == attacking {
			answer = attacking
			break
		}
	}
	o.memo[question] = answer
	return answer
}

func (o *oracle) MaxPieces() int { return o.pieces }

func (o *oracle) Probe(position *board.Position) enginepool.Ending {
	for plies := range o.within + 1 {
		if o.wins(*position, position.Turn(), plies) {
			return enginepool.Ending{Result: enginepool.EndingWin, Plies: plies}
		}
	}
	return enginepool.Ending{}
}

func (o *oracle) WithContext(context.Context) enginepool.Endgames { return o }

func (o *oracle) WinningMoves(position *board.Position) (moves []board.Move) {
	if ending := o.Probe(position); ending.Plies > 0 {
		for _, move := range position.Moves() {
			if o.wins(position.After(move), position.Turn(), ending.Plies-1) {
				moves = append(moves, move)
			}
		}
	}
	return moves
}

func (o *oracle) Choose(position *board.Position) (proof.Win, error) {
	if moves := o.WinningMoves(position); len(moves) > 0 {
		return proof.Win{Move: moves[0], Plies: o.Probe(position).Plies}, nil
	}
	return proof.Win{}, nil
}

// replayed measures a proof's moves the slow way: every line, with package board and the true clock.
func replayed(t *testing.T, proof *verify.Proof, position board.Position, reached map[board.Key]bool) (plies, dtz board.Plies) {
	t.Helper()
	if outcome := position.Outcome(); outcome == board.WinFor(proof.Winner()) {
		return 0, 0
	} else if outcome != board.Ongoing {
		t.Fatalf("from %v the proof reaches %s", proof.Root(), position.FEN())
	}
	moves := position.Moves()
	win, attacking := proof.Win(&position)
	if attacking != (position.Turn() == proof.Winner()) {
		t.Fatalf("the proof has %+v for %s", win, position.FEN())
	}
	if attacking {
		moves, reached[position.Key()] = []board.Move{win.Move}, true
	}
	for _, move := range moves {
		pliesBelow, quietBelow := replayed(t, proof, position.After(move), reached)
		if position.IsZeroing(move) {
			quietBelow = 0
		}
		plies, dtz = max(plies, pliesBelow+1), max(dtz, quietBelow+1)
	}
	if attacking && (win.Plies != plies || win.DTZ != dtz) {
		t.Fatalf("%s: the proof has %+v, but the lines take %d plies, %d quiet", position.FEN(), win, plies, dtz)
	}
	return plies, dtz
}

func wantTrueFigures(t *testing.T, proof *verify.Proof) {
	t.Helper()
	reached := map[board.Key]bool{}
	plies, dtz := replayed(t, proof, proof.Root(), reached)
	listed := 0
	for key := range proof.Wins() {
		listed++
		if !reached[key] {
			t.Fatal("the proof lists a position that it does not reach")
		}
	}
	if proof.Plies != plies || proof.DTZ != dtz || int(proof.Positions) != len(reached) || listed != len(reached) || !proof.Complete() {
		t.Fatalf("got %+v; want %d plies, %d quiet, %d positions", proof, plies, dtz, len(reached))
	}
}
