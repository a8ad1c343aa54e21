package importer_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
)

const watkinsData = "../exchange/watkins/testdata/"

func importProof(b *workbenchtest.Bench, path string) importer.Imported {
	b.T.Helper()
	imported, err := b.Importer.Import(context.Background(), path, importer.Options{})
	workbenchtest.Must(b.T, err)
	return imported
}

func writeProof(t *testing.T, target solution.Target, strategy proof.Strategy) string {
	t.Helper()
	var data bytes.Buffer
	workbenchtest.Must(t, watkins.Write(t.Context(), &data, nil, target.Line, target.Winner, func(p board.Position) board.Move { return strategy[p.Key()] }))
	path := filepath.Join(t.TempDir(), "any name")
	workbenchtest.Must(t, os.WriteFile(path, data.Bytes(), 0o600))
	return path
}

func auditOf(t *testing.T, path string, options job.Options) audit.Audit {
	t.Helper()
	audit, err := audit.File(t.Context(), path, options, audit.Options{})
	workbenchtest.Must(t, err)
	return audit
}

func TestASolutionKeepsItsLengthThroughAWatkinsProof(t *testing.T) {
	from, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	want, path := from.Prove(target, search.SolveOptions{}), filepath.Join(t.TempDir(), "e4.done")
	_, err := from.Exporter.ExportFile(t.Context(), target, path, exporter.Options{Format: format.Watkins})
	workbenchtest.Must(t, err)
	if audit := auditOf(t, path, job.Options{}); !audit.Holds() || audit.Plies != want.Plies-1 || audit.Line.UCI() != target.Line.Then(want.Move).UCI() {
		t.Errorf("the audit is %+v, and the result %+v", audit.Report, want)
	}

	to := workbenchtest.NewBench(t)
	first := importProof(to, path)
	if got := to.Certificate(target); got.Plies != want.Plies || got.Positions != want.Positions || first.Rejected != 0 || first.Unproven != 0 {
		t.Errorf("%s: %d plies and %d positions, want %+v", first, got.Plies, got.Positions, want)
	}
	if second := importProof(to, path); second.New+second.Better != 0 || second.Known != first.New || second.Solutions[0].Started {
		t.Errorf("first %s, then %s", first, second)
	}
}

func TestAProofIsBackedUpItsProlog(t *testing.T) {
	b := workbenchtest.NewBench(t)
	importProof(b, watkinsData+"example.proof.bz2")
	proof, err := audit.OpenProofFile(t.Context(), watkinsData+"example.proof")
	workbenchtest.Must(t, err)
	defer func() { workbenchtest.Must(t, proof.Close()) }()
	// Every defence from ply 30 on is in the file. The one before it is not forced.
	for plies, want := range map[int]solution.Result{31: {State: solution.Proven, Plies: 5}, 30: {State: solution.Proven, Plies: 6}, 28: {State: solution.Open}} {
		target := proof.Root()
		target.Line.Moves = target.Line.Moves[:plies]
		if got := b.View(target).Result; got.State != want.State || got.Plies != want.Plies {
			t.Errorf("after %d plies: %+v", plies, got)
		}
	}
	if got := importer.RootOf(workbenchtest.Opening(t, "e3 c6 Bb5 cxb5 b4").Line).String(); got != "1.e3 c6" {
		t.Errorf("the root is %s", got)
	}
}

func TestADamagedProofChangesNothing(t *testing.T) {
	data, err := os.ReadFile(watkinsData + "example.proof")
	workbenchtest.Must(t, err)
	// The last record makes a cycle, after a first reply that is sound.
	data[116] = 7
	b, path := workbenchtest.NewBench(t), filepath.Join(t.TempDir(), "cyclic.rev")
	workbenchtest.Must(t, os.WriteFile(path, data, 0o600))
	if _, err := b.Importer.Import(t.Context(), path, importer.Options{}); !errors.Is(err, importer.ErrRefused) || !strings.Contains(err.Error(), "record 9") {
		t.Errorf("got %v", err)
	}
	b.Change(func(l *facts.Ledger) {
		l.Tx.Facts().EachFact(func(board.Key, []proof.Win) { t.Error("a fact was stored") })
		if len(l.Tx.Solutions().All()) > 0 {
			t.Error("a solution was started")
		}
	})
}

// A rookHunt is a game that ends with a rook against a king, and the tables' fastest win from there.
type rookHunt struct {
	solution.Target
	options  job.Options
	endgames enginepool.Endgames
}

func newRookHunt(t *testing.T) rookHunt {
	moves, err := os.ReadFile(watkinsData + "rook-ending.txt")
	workbenchtest.Must(t, err)
	h := rookHunt{Target: workbenchtest.Opening(t, string(moves)), options: workbenchtest.WithTables(t, "RvK")}
	tables, err := tables.Open(h.options.TableConfig())
	workbenchtest.Must(t, err)
	t.Cleanup(func() { workbenchtest.Must(t, tables.Close()) })
	h.endgames = tables.Endgames()
	return h
}

// play follows the pins, and elsewhere the tables, from clock 0.
func (h rookHunt) play(t *testing.T, pins verify.Moves) (*verify.Proof, error) {
	root := h.Line.End()
	return verify.Check(t.Context(), verify.Task{Root: root.WithClock(0), Winner: h.Winner, Pins: pins, Endgames: h.endgames, PlayOut: true})
}

func movesOf(replayed *verify.Proof) proof.Strategy {
	strategy := proof.Strategy{}
	for key, win := range replayed.Wins() {
		strategy[key] = win.Move
	}
	return strategy
}

// runClockUp shuffles to and fro until a win of so many plies has less than four to spare.
func (h *rookHunt) runClockUp(t *testing.T, plies board.Plies) {
	start := h.Line.End()
	back := func(m board.Move) board.Move { return board.NewMove(m.To(), m.From(), board.NoRole) }
	for _, first := range start.Moves() {
		after := start.After(first)
		for _, second := range after.Moves() {
			round := board.Line{Start: start, Moves: []board.Move{first, second, back(first), back(second)}}
			if _, err := board.ParseLine(start, round.UCI()); err == nil {
				for clock := start.Clock(); clock+4+plies <= board.ClockLimit; clock += 4 {
					h.Line = h.Line.Then(round.Moves...)
				}
				return
			}
		}
	}
	t.Fatal("there is no way round")
}

// plantDraw makes the winner dawdle once, as late on the longest line as it can, so that the clock runs out.
func (h *rookHunt) plantDraw(t *testing.T) (_ proof.Strategy, planted board.Line) {
	fastest, err := h.play(t, nil)
	workbenchtest.Must(t, err)
	h.runClockUp(t, fastest.DTZ)
	longest := auditOf(t, writeProof(t, h.Target, movesOf(fastest)), job.Options{}).Replies
	line := slices.MaxFunc(longest, func(a, b watkins.Reply) int { return int(a.Plies - b.Plies) }).Longest
	for plies := len(line.Moves) - 2; plies >= len(h.Line.Moves)+4; plies -= 2 {
		planted = board.Line{Start: line.Start, Moves: line.Moves[:plies]}
		position, root := planted.End(), h.Line.End()
		for _, move := range position.Moves() {
			if slow, err := h.play(t, verify.Moves{position.Key(): move}); err == nil && root.Clock()+slow.DTZ > board.ClockLimit {
				return movesOf(slow), planted.Then(move)
			}
		}
	}
	t.Fatal("there is no move to dawdle with")
	return nil, planted
}

func TestAPlantedDrawIsFoundByAuditAndRepairedBySolve(t *testing.T) {
	h := newRookHunt(t)
	strategy, planted := h.plantDraw(t)
	t.Run("Watkins proof", func(t *testing.T) { h.findAndRepair(t, writeProof(t, h.Target, strategy), planted) })
	t.Run("certificate", func(t *testing.T) {
		root := h.Line.End()
		text, path := fmt.Sprintf("proof 1\nvariant antichess\nfen %s\nwinner %s\n", root.FEN(), h.Winner), filepath.Join(t.TempDir(), "test.txt")
		for key, move := range strategy {
			position := key.Position()
			text += fmt.Sprintf("%s\t%s\n", position.EPD(), move)
		}
		workbenchtest.Must(t, os.WriteFile(path, []byte(text), 0o600))
		h.findAndRepair(t, path, planted)
	})
}

func (h rookHunt) findAndRepair(t *testing.T, path string, planted board.Line) {
	audit := auditOf(t, path, job.Options{})
	if audit.Holds() || audit.Draws.Total == 0 || audit.Gaps.Total != 0 {
		t.Fatalf("the audit is %+v", audit.Report)
	}
	dawdled := planted.End()
	for _, draw := range audit.Draws.Listed {
		if end := draw.Line.End(); end.Outcome() != board.Draw || !slices.Contains(board.KeysOf(board.PositionsOn(draw.Line)), dawdled.Key()) {
			t.Errorf("%s is not the planted draw", draw.Line)
		}
	}
	var study bytes.Buffer
	if chapters, err := audit.WriteStudy(&study); err != nil || chapters != 2 || strings.Count(study.String(), "{ Drawn") != len(audit.Draws.Listed) {
		t.Errorf("%d chapters, %v:\n%s", chapters, err, &study)
	}

	b := workbenchtest.NewBench(t)
	imported := importProof(b, path)
	if b.View(h.Target).State != solution.Open || imported.Rejected == 0 || imported.Unproven == 0 || imported.New == 0 {
		t.Fatalf("%s, and the root is %s", imported, b.View(h.Target).State)
	}
	b.Prove(h.Target, search.SolveOptions{})
	repaired, positions := b.Certificate(h.Target), board.PositionsOn(planted)
	for plies := len(h.Line.Moves); plies < len(planted.Moves); plies += 2 {
		win, played := repaired.Win(&positions[plies])
		if kept := win.Move == planted.Moves[plies]; !played || kept != (plies < len(planted.Moves)-1) {
			t.Errorf("at ply %d of %d the file plays %s, and the repair %s", plies, len(planted.Moves), planted.Moves[plies], win.Move)
		}
	}
}

func TestEndingsOfAProofNeedTheirTables(t *testing.T) {
	h := newRookHunt(t)
	fastest, err := h.play(t, nil)
	workbenchtest.Must(t, err)
	root := h.Line.End()
	path := writeProof(t, h.Target, proof.Strategy{root.Key(): fastest.Move})

	without := workbenchtest.NewBench(t)
	imported := importProof(without, path)
	if got := without.View(h.Target); got.State != solution.Open || got.Move != fastest.Move || !strings.Contains(strings.Join(imported.Reasons, ""), "tablebase generate") {
		t.Errorf("without tables: %+v, %+v", imported, got.Result)
	}
	with := workbenchtest.NewBenchWith(t, h.options)
	if imported := importProof(with, path); imported.Rejected != 0 || with.Certificate(h.Target).Plies != fastest.Plies {
		t.Errorf("with tables: %+v", imported)
	}
}

func TestAProofThatLiesProvesNothing(t *testing.T) {
	// Every leaf of a file passes for a win, and this one is Black's.
	target := workbenchtest.Opening(t, "e4 b5")
	target.Winner = board.White
	root := target.Line.End()
	b := workbenchtest.NewBench(t)
	imported := importProof(b, writeProof(t, target, proof.Strategy{root.Key(): workbenchtest.MoveIn(t, target, "Bxb5")}))
	if got := b.View(target); got.State == solution.Proven || imported.New != 0 || imported.Rejected == 0 {
		t.Errorf("%s, and the root is %s", imported, got.State)
	}
}

func TestAProofFileMayBeClosedWhileItIsBrowsed(t *testing.T) {
	proof, err := audit.OpenProofFile(t.Context(), watkinsData+"example.proof")
	workbenchtest.Must(t, err)
	var browsers, underWay sync.WaitGroup
	for range 4 {
		underWay.Add(1)
		browsers.Go(func() {
			for called := sync.OnceFunc(underWay.Done); ; {
				branches, err := proof.Branches(t.Context(), proof.Root().Line)
				called()
				if errors.Is(err, fs.ErrClosed) {
					return
				} else if !errors.Is(err, context.Canceled) && (err != nil || len(branches) != 2) {
					t.Errorf("got %v, %v", branches, err)
					return
				}
			}
		})
	}
	underWay.Wait()
	workbenchtest.Must(t, proof.Close())
	browsers.Wait()
}
