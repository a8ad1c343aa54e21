package desktop

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"lastpiece/app/means"
	"lastpiece/board"
	"lastpiece/db"
)

var (
	fillerFacts  = flag.Int("filler", 100_000, "the number of other facts in the file of BenchmarkStep")
	fillerFolder = flag.String("filled", "", "a `folder` in which BenchmarkStep keeps its file from run to run")
)

// fillStore makes a file of made-up facts on scattered antichess positions, none of which an opening reaches.
func fillStore(b *testing.B, path string) error {
	const batch, pieces = 500_000, 14
	store, err := db.Open(path)
	if err != nil {
		return err
	}
	dice := rand.New(rand.NewPCG(1, 1))
	for left := *fillerFacts; left > 0 && err == nil; left -= batch {
		facts := map[board.Key][]db.Win{}
		for len(facts) < min(left, batch) {
			var taken board.Bitboard
			placements := make([]board.Placement, 0, pieces)
			for len(placements) < pieces {
				if square := board.Square(dice.IntN(64)); !taken.Has(square) {
					piece := board.Piece{Role: board.Knight + board.Role(dice.IntN(5)), Color: board.Color(len(placements) % 2)}
					placements, taken = append(placements, board.Placement{Piece: piece, Square: square}), taken|square.Bit()
				}
			}
			position := board.Arrange(board.White, placements)
			facts[position.Key()] = []db.Win{{Move: 1, Plies: 9, Quiet: 1, Haste: 1, Trust: db.Proven}}
		}
		err = store.Update(b.Context(), func(tx *db.Tx) error {
			tx.PutWins(facts)
			return nil
		})
	}
	return errors.Join(err, store.Close())
}

// BenchmarkStep times a step through a solution, from the move to the table's new rows. It leaves drawing out.
func BenchmarkStep(b *testing.B) {
	folder := *fillerFolder
	if folder == "" {
		folder = b.TempDir()
	}
	options := Options{defaultDatabase: filepath.Join(folder, "solutions.db"), Threads: means.ReserveProcessors()}
	if _, err := os.Stat(options.defaultDatabase); err != nil {
		if err := fillStore(b, options.defaultDatabase); err != nil {
			b.Fatal(err)
		}
	}
	u := launchWith(b, options, func(s *settings) { s.Welcomed, s.ShortenAfter = true, false })
	u.solved("1. e3 g6")
	solution, dice := u.cursor.solution, rand.New(rand.NewPCG(1, 1))
	step := func(b *testing.B) {
		var times []time.Duration
		for b.Loop() {
			u.settle()
			view, started := u.sight.view, time.Now()
			switch {
			case len(view.Rows) == 0 || u.cursor.solution.ID != solution.ID:
				u.choose(solution)
			case view.Move != board.NoMove:
				u.play(view.Move)
			default:
				u.play(view.Rows[dice.IntN(len(view.Rows))].Move)
			}
			u.until("the table is there", func() bool { return u.moves.subject == subjectOf(u.cursor.target()) })
			times = append(times, time.Since(started))
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	}
	b.Run("idle", step)
	u.pasteText("1. e3 b6")
	u.press(fyne.KeyF5)
	u.until("the solve runs", func() bool { return u.runs.progress.Nodes > 0 && u.runs.isRunning("1.e3 b6") })
	b.Run("solving", step)
}
