// Package workbenchtest gives tests a real workbench whose facts are audited, with small proofs and their files.
package workbenchtest

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

// Hasty makes the loop split, back out and get stuck on positions that take a moment.
var Hasty = search.SolveOptions{Budgets: job.BudgetsFor(1 << 10)}

func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A Bench is a workbench whose calls fail the test on an error, and whose facts are audited when the test ends.
type Bench struct {
	*solverctl.Workbench
	T testing.TB
}

func NewBench(t testing.TB) *Bench { return NewBenchWith(t, job.Options{}) }

func NewBenchWith(t testing.TB, options job.Options) *Bench {
	b := &Bench{T: t}
	b.Open(filepath.Join(t.TempDir(), "test.db"), options)
	t.Cleanup(func() {
		if !t.Failed() {
			b.Audit()
		}
		Must(t, b.Close())
	})
	return b
}

func (b *Bench) Open(path string, options job.Options) {
	b.T.Helper()
	if options.Threads == 0 {
		options.Threads = 2
	}
	options.Memory, options.Author = 32<<20, "tester"
	w, err := solverctl.OpenWorkbench(path, options)
	Must(b.T, err)
	b.Workbench = w
}

// Restart closes the file and opens it again, with an empty prover.
func (b *Bench) Restart() { b.RestartWith(b.Runners.Options) }

func (b *Bench) RestartWith(options job.Options) {
	b.T.Helper()
	Must(b.T, b.Close())
	b.Open(b.Facts.DB.Path(), options)
}

// Opening is the position after some antichess moves, for the side to move.
func Opening(t testing.TB, moves string) solution.Target {
	return TargetAfter(t, board.Start(board.Antichess), moves)
}

// Ending is an antichess position, for the side to move.
func Ending(t testing.TB, fen string) solution.Target {
	t.Helper()
	start, err := board.ParseFEN(board.Antichess, fen)
	Must(t, err)
	return TargetAfter(t, start, "")
}

func TargetAfter(t testing.TB, start board.Position, moves string) solution.Target {
	t.Helper()
	line, err := board.ParseLine(start, moves)
	Must(t, err)
	end := line.End()
	return solution.Target{Line: line, Winner: end.Turn()}
}

func MoveIn(t testing.TB, target solution.Target, text string) board.Move {
	t.Helper()
	position := target.Line.End()
	move, err := position.ParseMove(text)
	Must(t, err)
	return move
}

// GiveUpAfter ends a test that would otherwise hang. Nothing is expected to come near it.
const GiveUpAfter = time.Minute

func (b *Bench) Solve(target solution.Target, options search.SolveOptions) solution.Result {
	b.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), GiveUpAfter)
	defer cancel()
	result, err := b.Solver.Solve(ctx, target, options)
	Must(b.T, err)
	Must(b.T, ctx.Err())
	return result
}

// Prove is solve for a win, which it holds to its certificate.
func (b *Bench) Prove(target solution.Target, options search.SolveOptions) solution.Result {
	b.T.Helper()
	result := b.Solve(target, options)
	if result.State != solution.Proven {
		b.T.Fatalf("%s is %s", Describe(target), result.State)
	}
	if proof := b.Certificate(target); proof.Plies != result.Plies || proof.Positions != result.Positions || proof.Move != result.Move {
		b.T.Fatalf("%s: the result is %+v, but the certificate %+v", Describe(target), result, proof)
	}
	return result
}

// SolveInBackground starts a run, and returns a function that stops it and gives its result.
func (b *Bench) SolveInBackground(target solution.Target, options search.SolveOptions) (stop func() solution.Result) {
	ctx, cancel := context.WithCancel(context.Background())
	var result solution.Result
	ended := make(chan error, 1)
	go func() {
		var err error
		result, err = b.Solver.Solve(ctx, target, options)
		ended <- err
		close(ended)
	}()
	stop = func() solution.Result {
		b.T.Helper()
		cancel()
		Must(b.T, <-ended)
		return result
	}
	b.T.Cleanup(func() { stop() })
	return stop
}

func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(GiveUpAfter); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func Describe(target solution.Target) string {
	end := target.Line.End()
	return end.FEN() + " for " + target.Winner.Title()
}

func (b *Bench) View(target solution.Target) solution.View {
	b.T.Helper()
	view, err := b.Solutions.Status(context.Background(), target)
	Must(b.T, err)
	return view
}

func (b *Bench) RowOf(target solution.Target, move board.Move) solution.Row {
	b.T.Helper()
	rows := b.View(target).Rows
	return rows[slices.IndexFunc(rows, func(r solution.Row) bool { return r.Move == move })]
}

func (b *Bench) Decide(target solution.Target, ruling review.Ruling) record.Decision {
	b.T.Helper()
	decision, err := b.Review.Decide(context.Background(), target, ruling)
	Must(b.T, err)
	return decision
}

func (b *Bench) Undo(decision record.Decision) {
	b.T.Helper()
	_, err := b.Review.Undo(context.Background(), decision.ID)
	Must(b.T, err)
}

func (b *Bench) Change(body func(*facts.Ledger)) {
	b.T.Helper()
	Must(b.T, b.Facts.Write(context.Background(), func(l *facts.Ledger) error { body(l); return nil }))
}

// Certificate exports a solution, reads it back and replays it with nothing else at hand.
func (b *Bench) Certificate(target solution.Target) *verify.Proof {
	b.T.Helper()
	ctx := context.Background()
	var text bytes.Buffer
	_, err := b.Exporter.Export(ctx, target, &text, exporter.Options{Format: format.Certificate})
	Must(b.T, err)
	read, err := certificate.Read(ctx, &text, nil, nil)
	Must(b.T, err)
	proof, err := verify.Check(ctx, verify.Task{Root: read.Root, Winner: read.Winner, Strategy: read.Reader()})
	Must(b.T, err)
	return proof
}

// AskProver puts one question on the target's position to the prover, and stores what it shows.
func (b *Bench) AskProver(target solution.Target, question enginepool.Question) enginepool.Answer {
	b.T.Helper()
	prover, err := b.Runners.Prover()
	Must(b.T, err)
	question.Position, question.Winner, question.Known = target.Line.End(), target.Winner, facts.LatestWins{Store: b.Facts.DB}
	answer, err := prover.Analyse(context.Background(), question)
	Must(b.T, err)
	if answer.Verdict == enginepool.Won {
		_, err = b.Facts.ProofGate(context.Background(), target.Line, target.Winner, answer.Strategy)
		Must(b.T, err)
	} else {
		b.Change(func(l *facts.Ledger) { l.AddVerdicts(question, answer) })
	}
	return answer
}

// Audit holds every stored win to the positions below it, at the highest clock that it claims. By induction on the
// length that makes each of them true. It also holds that no proven win is longer than those positions allow.
func (b *Bench) Audit() {
	b.T.Helper()
	Must(b.T, b.Facts.Read(context.Background(), func(l *facts.Ledger) error {
		stored := map[board.Key]facts.Wins{}
		l.Tx.Facts().EachFact(func(key board.Key, ws []proof.Win) { stored[key] = ws })
		l.Fetch(slices.Collect(maps.Keys(stored)))
		for key, ws := range stored {
			b.auditPosition(l, key.Position(), ws)
		}
		return nil
	}))
}

func (b *Bench) auditPosition(l *facts.Ledger, fresh board.Position, ws facts.Wins) {
	b.T.Helper()
	if !slices.IsSortedFunc(ws, facts.CompareWins) {
		b.T.Fatalf("%s: wins out of order: %+v", fresh.FEN(), ws)
	}
	for _, win := range ws {
		if facts.IsUnprovenLeaf(win) || win.Basis&proof.OnTables != 0 && l.TablePieces == 0 {
			continue
		}
		position := fresh.WithClock(board.ClockLimit - win.DTZ)
		below, won := l.MinimaxGate(&position, win.Move, win.Trust)
		if win.Trust != proof.Proven {
			// A proof takes a claim's place whatever its DTZ.
			below, won = l.MinimaxGate(&fresh, win.Move, win.Trust)
		}
		if !won || below.Plies > win.Plies {
			b.T.Fatalf("%s: nothing bears out %+v; below it there is %+v", position.FEN(), win, below)
		}
	}
	if best, won := ws.Best(proof.Proven, 0); won && l.TablePieces == 0 {
		if below, won := l.MinimaxGate(&fresh, best.Move, proof.Proven); won && below.Plies < best.Plies {
			b.T.Fatalf("%s: %+v has not heard of %+v", fresh.FEN(), best, below)
		}
	}
}

func Failure[Value any](_ Value, err error) error { return err }
