package tablebase

import (
	"math/rand/v2"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
)

func randomPositions(set *Set, count int) []board.Position {
	random, present := rand.New(rand.NewPCG(14, 15)), set.Materials()
	positions := make([]board.Position, count)
	for i := range positions {
		l := newLayout(present[random.IntN(len(present))])
		positions[i] = l.randomPosition(random)
	}
	return positions
}

// BenchmarkWarmProbe probes random positions of every table, far more than fit in the processor's cache.
func BenchmarkWarmProbe(b *testing.B) {
	set := sharedSet(b)
	positions := randomPositions(set, 1<<17)
	for i := range positions {
		set.Probe(&positions[i])
	}
	for i := 0; b.Loop(); i++ {
		set.Probe(&positions[i%len(positions)])
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/secondsPerNode(b), "nodes/probe")
}

// secondsPerNode times the prover on one thread, in the initial position.
func secondsPerNode(b *testing.B) float64 {
	searcher, err := prover.New(prover.Config{})
	must(b, err)
	defer func() { must(b, searcher.Close()) }()
	started := time.Now()
	answer, err := searcher.Analyse(b.Context(), enginepool.Question{Position: board.Start(board.Antichess), Budget: 1_000_000})
	must(b, err)
	return time.Since(started).Seconds() / float64(answer.Nodes)
}

// BenchmarkFirstProbe is the cost of a table's first use, from the system's cache.
func BenchmarkFirstProbe(b *testing.B) {
	set := sharedSet(b)
	positions := randomPositions(set, 1<<10)
	for i := 0; b.Loop(); i++ {
		set.Probe(&positions[i%len(positions)])
		must(b, set.Close())
	}
}

func BenchmarkOpen(b *testing.B) {
	dir := sharedSet(b).Dir()
	for b.Loop() {
		Open(dir).MaxPieces()
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, name := range []string{"KBNvK", "KRPvK"} {
		b.Run(name, func(b *testing.B) {
			set := sharedSetWith(b, name)
			for b.Loop() {
				w := &worker{shelf: newShelf(set)}
				_, err := w.build(b.Context(), materials(name)[0])
				must(b, err)
			}
		})
	}
}
