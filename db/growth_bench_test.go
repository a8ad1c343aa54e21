//go:build unix

package db

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
)

var (
	grownFacts = flag.Int("facts", 1_000_000, "the number of positions that BenchmarkGrowingFile stores")
	grownFile  = flag.String("file", "", "where BenchmarkGrowingFile leaves its file, if anywhere")
)

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// randomEdges come from random games, whose positions lie further apart in the file than those of a proof.
func randomEdges(random *rand.Rand, count int) (edges []Edge) {
	const firstMove, lastMove = 5, 25
	var room board.MoveBuffer
	play := func(position *board.Position) (move board.Move) {
		if moves := position.AppendMoves(room[:0]); len(moves) > 0 {
			move = moves[random.IntN(len(moves))]
			position.Play(move)
		}
		return move
	}
	for position := board.Start(board.Antichess); len(edges) < count; {
		parent, move := position.Key(), play(&position)
		if play(&position) == board.NoMove || position.MoveNumber() > lastMove {
			position = board.Start(board.Antichess)
		} else if position.MoveNumber() > firstMove {
			edges = append(edges, Edge{position.Key(), parent, move})
		}
	}
	return edges
}

// BenchmarkGrowingFile asks and stores what a proof does, a part at a time. It reports the processor time of a fact
// each time that the file has grown tenfold.
func BenchmarkGrowingFile(b *testing.B) {
	const part = 25_000
	s, err := Open(cmp.Or(*grownFile, filepath.Join(b.TempDir(), "growing.db")))
	must(b, err)
	defer func() { must(b, s.Close()) }()
	random, spent, reported := rand.New(rand.NewPCG(1, 1)), time.Duration(0), 0
	for stored := part; stored <= *grownFacts; stored += part {
		edges, keys, facts := randomEdges(random, part), make([]board.Key, part), make(map[board.Key][]proof.Win, part)
		for i, edge := range edges {
			keys[i], facts[edge.Child] = edge.Child, []proof.Win{{Move: edge.Move, Plies: 9, DTZ: 1, Trust: proof.Proven}}
		}
		started := processorTime(b)
		update(b, s, func(tx *Tx) {
			tx.Facts().WinsAt(keys, func(board.Key, []proof.Win) {})
			tx.Facts().EdgesTo(keys...)
			tx.Facts().PutEdges(edges)
			tx.Facts().PutWins(facts)
		})
		spent += processorTime(b) - started
		if stored >= max(10*reported, 1_000_000) || stored+part > *grownFacts {
			b.ReportMetric(float64(spent.Microseconds())/float64(stored-reported), fmt.Sprintf("µs/fact-to-%dM", stored/1_000_000))
			spent, reported = 0, stored
		}
	}
	taken, _, err := s.Room()
	must(b, err)
	b.ReportMetric(float64(taken)/float64(*grownFacts), "bytes/fact")
}
