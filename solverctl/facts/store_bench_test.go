package facts_test

import (
	"flag"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
)

var (
	fillerFacts = flag.Int("filler", 100_000, "the number of other facts in the file of BenchmarkStore")
	storedMoves = flag.String("stored", "e3 Nf6", "the opening whose proof BenchmarkStore stores")
)

// fill adds made-up facts and edges on positions from random atomic games, which no antichess solution reaches.
func fill(b *workbenchtest.Bench, count int) {
	const batch = 500_000
	random, position := rand.New(rand.NewPCG(1, 1)), board.Start(board.Atomic)
	var room board.MoveBuffer
	for ; count > 0; count -= batch {
		stored, edges := map[board.Key][]proof.Win{}, []db.Edge{}
		for len(stored) < min(count, batch) {
			moves := position.AppendMoves(room[:0])
			if len(moves) == 0 || position.MoveNumber() > 40 {
				position = board.Start(board.Atomic)
				continue
			}
			parent, move := position.Key(), moves[random.IntN(len(moves))]
			position.Play(move)
			stored[position.Key()] = []proof.Win{{Move: move, Plies: 9, DTZ: 1, ShortestDTZ: 1, Trust: proof.Proven}}
			edges = append(edges, db.Edge{Child: position.Key(), Parent: parent, Move: move})
		}
		b.Change(func(l *facts.Ledger) { l.Tx.Facts().PutWins(stored); l.Tx.Facts().PutEdges(edges) })
	}
}

// BenchmarkStore stores, replays and clicks through one real proof in a file that holds many other facts.
func BenchmarkStore(b *testing.B) {
	w, root := &workbenchtest.Bench{T: b}, workbenchtest.Opening(b, *storedMoves)
	w.Open(filepath.Join(b.TempDir(), "bench.db"), job.Options{})
	defer func() { workbenchtest.Must(b, w.Close()) }()
	prover, err := w.Runners.Prover()
	workbenchtest.Must(b, err)
	answer, err := prover.Analyse(b.Context(), enginepool.Question{Position: root.Line.End(), Winner: root.Winner, Threads: 2})
	workbenchtest.Must(b, err)
	fill(w, *fillerFacts)
	started := time.Now()
	_, err = w.Facts.ProofGate(b.Context(), root.Line, root.Winner, answer.Strategy)
	workbenchtest.Must(b, err)
	storing := time.Since(started)

	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			_, err := w.Exporter.Export(b.Context(), root, io.Discard, exporter.Options{Format: format.Certificate})
			workbenchtest.Must(b, err)
		}
		b.ReportMetric(float64(len(answer.Strategy)), "positions")
		b.ReportMetric(float64(len(answer.Strategy))/storing.Seconds(), "stored/s")
		b.ReportMetric(float64(len(answer.Strategy))*float64(b.N)/b.Elapsed().Seconds(), "exported/s")
	})
	b.Run("click", func(b *testing.B) {
		random, target := rand.New(rand.NewPCG(1, 1)), root
		var times []time.Duration
		for b.Loop() {
			started := time.Now()
			view, err := w.Solutions.Look(b.Context(), target)
			workbenchtest.Must(b, err)
			switch times = append(times, time.Since(started)); {
			case len(view.Rows) == 0:
				target = root
			case view.Move != board.NoMove:
				target = target.Then(view.Move)
			default:
				target = target.Then(view.Rows[random.IntN(len(view.Rows))].Move)
			}
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	})
}
