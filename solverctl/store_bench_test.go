package solverctl

import (
	"flag"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/db"
)

var (
	fillerFacts = flag.Int("filler", 100_000, "the number of other facts in the file of BenchmarkStore")
	storedMoves = flag.String("stored", "e3 Nf6", "the opening whose proof BenchmarkStore stores")
)

// fill adds made-up facts and edges on positions from random atomic games, which no antichess solution reaches.
func (b *bench) fill(count int) {
	const batch = 500_000
	random, position := rand.New(rand.NewPCG(1, 1)), board.Start(board.Atomic)
	var room board.MoveBuffer
	for ; count > 0; count -= batch {
		facts, edges := map[board.Key][]db.Win{}, []db.Edge{}
		for len(facts) < min(count, batch) {
			moves := position.AppendMoves(room[:0])
			if len(moves) == 0 || position.MoveNumber() > 40 {
				position = board.Start(board.Atomic)
				continue
			}
			parent, move := position.Key(), moves[random.IntN(len(moves))]
			position.Play(move)
			facts[position.Key()] = []db.Win{{Move: move, Plies: 9, Quiet: 1, Haste: 1, Trust: db.Proven}}
			edges = append(edges, db.Edge{Child: position.Key(), Parent: parent, Move: move})
		}
		b.change(func(l *ledger) { l.tx.PutWins(facts); l.tx.PutEdges(edges) })
	}
}

// BenchmarkStore stores, replays and clicks through one real proof in a file that holds many other facts.
func BenchmarkStore(b *testing.B) {
	w, root := &bench{t: b}, opening(b, *storedMoves)
	w.open(filepath.Join(b.TempDir(), "bench.db"), Options{})
	defer func() { must(b, w.Close()) }()
	proof, err := Prove(b.Context(), root, Options{}, Watcher{})
	must(b, err)
	w.fill(*fillerFacts)
	started := time.Now()
	_, err = w.proofGate(b.Context(), root.Line, root.Winner, proof.strategy)
	must(b, err)
	storing := time.Since(started)

	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			_, err := w.Export(b.Context(), root, io.Discard, ExportOptions{Format: Certificate})
			must(b, err)
		}
		b.ReportMetric(float64(proof.Positions), "positions")
		b.ReportMetric(float64(proof.Positions)/storing.Seconds(), "stored/s")
		b.ReportMetric(float64(proof.Positions)*float64(b.N)/b.Elapsed().Seconds(), "exported/s")
	})
	b.Run("click", func(b *testing.B) {
		random, target := rand.New(rand.NewPCG(1, 1)), root
		var times []time.Duration
		for b.Loop() {
			started := time.Now()
			view, err := w.Look(b.Context(), target)
			must(b, err)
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
