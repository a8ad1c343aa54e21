package solverctl

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/verify"
)

// hasty makes the loop split, back out and get stuck on positions that take a moment.
var hasty = SolveOptions{Patience: 1 << 10}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bench is a workbench whose calls fail the test on an error, and whose facts are audited when the test ends.
type bench struct {
	*Workbench
	t testing.TB
}

func newBench(t testing.TB) *bench { return newBenchWith(t, Options{}) }

func newBenchWith(t testing.TB, options Options) *bench {
	b := &bench{t: t}
	b.open(filepath.Join(t.TempDir(), "test.db"), options)
	t.Cleanup(func() {
		if !t.Failed() {
			b.audit()
		}
		must(t, b.Close())
	})
	return b
}

func (b *bench) open(path string, options Options) {
	b.t.Helper()
	if options.Threads == 0 {
		options.Threads = 2
	}
	options.Memory, options.Author = 32<<20, "tester"
	w, err := OpenWorkbench(path, options)
	must(b.t, err)
	b.Workbench = w
}

// restart closes the file and opens it again, with an empty prover.
func (b *bench) restart() { b.restartWith(b.options) }

func (b *bench) restartWith(options Options) {
	b.t.Helper()
	must(b.t, b.Close())
	b.open(b.store.Path(), options)
}

// opening is the position after some antichess moves, for the side to move.
func opening(t testing.TB, moves string) Target {
	return targetAfter(t, board.Start(board.Antichess), moves)
}

// ending is an antichess position, for the side to move.
func ending(t testing.TB, fen string) Target {
	t.Helper()
	start, err := board.ParseFEN(board.Antichess, fen)
	must(t, err)
	return targetAfter(t, start, "")
}

func targetAfter(t testing.TB, start board.Position, moves string) Target {
	t.Helper()
	line, err := board.ParseLine(start, moves)
	must(t, err)
	end := line.End()
	return Target{Line: line, Winner: end.Turn()}
}

func moveIn(t testing.TB, target Target, text string) board.Move {
	t.Helper()
	position := target.Line.End()
	move, err := position.ParseMove(text)
	must(t, err)
	return move
}

// giveUpAfter ends a test that would otherwise hang. Nothing is expected to come near it.
const giveUpAfter = time.Minute

func (b *bench) solve(target Target, options SolveOptions) Result {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), giveUpAfter)
	defer cancel()
	result, err := b.Solve(ctx, target, options)
	must(b.t, err)
	must(b.t, ctx.Err())
	return result
}

// prove is solve for a win, which it holds to its certificate.
func (b *bench) prove(target Target, options SolveOptions) Result {
	b.t.Helper()
	result := b.solve(target, options)
	if result.State != Proven {
		b.t.Fatalf("%s is %s", describe(target), result.State)
	}
	if proof := b.certificate(target); proof.Plies != result.Plies || proof.Positions != result.Positions || proof.Move != result.Move {
		b.t.Fatalf("%s: the result is %+v, but the certificate %+v", describe(target), result, proof)
	}
	return result
}

// solveInBackground starts a run, and returns a function that stops it and gives its result.
func (b *bench) solveInBackground(target Target, options SolveOptions) (stop func() Result) {
	ctx, cancel := context.WithCancel(context.Background())
	var result Result
	ended := make(chan error, 1)
	go func() {
		var err error
		result, err = b.Solve(ctx, target, options)
		ended <- err
		close(ended)
	}()
	stop = func() Result {
		b.t.Helper()
		cancel()
		must(b.t, <-ended)
		return result
	}
	b.t.Cleanup(func() { stop() })
	return stop
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(giveUpAfter); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func describe(target Target) string {
	end := target.Line.End()
	return end.FEN() + " for " + target.Winner.Title()
}

func (b *bench) view(target Target) View {
	b.t.Helper()
	view, err := b.Status(context.Background(), target)
	must(b.t, err)
	return view
}

func (b *bench) rowOf(target Target, move board.Move) Row {
	b.t.Helper()
	rows := b.view(target).Rows
	return rows[slices.IndexFunc(rows, func(r Row) bool { return r.Move == move })]
}

func (b *bench) decide(target Target, ruling Ruling) Decision {
	b.t.Helper()
	decision, err := b.Decide(context.Background(), target, ruling)
	must(b.t, err)
	return decision
}

func (b *bench) undo(decision Decision) {
	b.t.Helper()
	_, err := b.Undo(context.Background(), decision.ID)
	must(b.t, err)
}

func (b *bench) change(body func(*ledger)) {
	b.t.Helper()
	must(b.t, b.write(context.Background(), func(l *ledger) error { body(l); return nil }))
}

// certificate exports a solution, reads it back and replays it with nothing else at hand.
func (b *bench) certificate(target Target) *verify.Proof {
	b.t.Helper()
	ctx := context.Background()
	var text bytes.Buffer
	_, err := b.Export(ctx, target, &text, ExportOptions{Format: Certificate})
	must(b.t, err)
	read, err := exchange.ReadCertificate(ctx, &text)
	must(b.t, err)
	proof, err := verify.Check(ctx, verify.Task{Root: read.Root, Winner: read.Winner, Strategy: verify.Moves(read.Strategy)})
	must(b.t, err)
	return proof
}

// askProver puts one question on the target's position to the prover, and stores what it shows.
func (b *bench) askProver(target Target, question enginepool.Question) enginepool.Answer {
	b.t.Helper()
	prover, err := b.sharedProver()
	must(b.t, err)
	s := search{Workbench: b.Workbench, analysts: &analysts{prover: prover}, line: target.Line, position: target.Line.End(), winner: target.Winner}
	answer, err := s.ask(context.Background(), question)
	must(b.t, err)
	return answer
}

// audit holds every stored win to the positions below it, at the highest clock that it claims. By induction on the
// length that makes each of them true. It also holds that no proven win is longer than those positions allow.
func (b *bench) audit() {
	b.t.Helper()
	must(b.t, b.read(context.Background(), func(l *ledger) error {
		l.tx.EachFact(func(key board.Key, ws []db.Win) { l.wins[key] = ws })
		facts := make(map[board.Key]wins, len(l.wins))
		for key, ws := range l.wins {
			facts[key] = ws
		}
		for key, ws := range facts {
			b.auditPosition(l, key.Position(), ws)
		}
		return nil
	}))
}

func (b *bench) auditPosition(l *ledger, fresh board.Position, ws wins) {
	b.t.Helper()
	if !slices.IsSortedFunc(ws, compareWins) {
		b.t.Fatalf("%s: wins out of order: %+v", fresh.FEN(), ws)
	}
	for _, win := range ws {
		if isHearsay(win) || win.Basis&db.OnTables != 0 && l.tablePieces == 0 {
			continue
		}
		position := fresh.WithClock(board.ClockLimit - win.Quiet)
		below, won := l.minimaxGate(&position, win.Move, win.Trust)
		if win.Trust != db.Proven {
			// A proof takes a claim's place whatever its quiet.
			below, won = l.minimaxGate(&fresh, win.Move, win.Trust)
		}
		if !won || below.Plies > win.Plies {
			b.t.Fatalf("%s: nothing bears out %+v; below it there is %+v", position.FEN(), win, below)
		}
	}
	if best, won := ws.best(db.Proven, 0); won && l.tablePieces == 0 {
		if below, won := l.minimaxGate(&fresh, best.Move, db.Proven); won && below.Plies < best.Plies {
			b.t.Fatalf("%s: %+v has not heard of %+v", fresh.FEN(), best, below)
		}
	}
}

func failure[Value any](_ Value, err error) error { return err }
