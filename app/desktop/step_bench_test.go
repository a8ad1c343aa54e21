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

	"lastpiece/app/desktop/model"
	"lastpiece/app/options"
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
)

var (
	fillerFacts  = flag.Int("filler", 100_000, "the number of other facts in the file of BenchmarkStep")
	fillerFolder = flag.String("filled", "", "a `folder` in which BenchmarkStep keeps its file from run to run")
	steppedLine  = flag.String("opening", "1. e3 g6", "the `moves` of the solution that BenchmarkStep steps through, which its file may hold already")
	stepTables   = flag.String("tables", "", "a `folder` of the endgame tables that the solution rests on")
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
		facts := map[board.Key][]proof.Win{}
		for len(facts) < min(left, batch) {
			var taken board.Bitboard
			placements := make([]board.Placement, 0, pieces)
			for len(placements) < pieces {
				if square := board.Square(dice.IntN(64)); !taken.Has(square) {
					piece := board.Piece{Role: board.Knight + board.Role(dice.IntN(5)), Color: board.Color(len(placements) % 2)}
					placements, taken = append(placements, board.Placement{Piece: piece, Square: square}), taken|square.Bit()
				}
			}
			position := board.Arrange(board.Antichess, board.White, placements)
			facts[position.Key()] = []proof.Win{{Move: 1, Plies: 9, DTZ: 1, ShortestDTZ: 1, Trust: proof.Proven}}
		}
		err = store.Update(b.Context(), func(tx *db.Tx) error {
			tx.Facts().PutWins(facts)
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
	options := model.Options{DefaultDatabase: filepath.Join(folder, "solutions.db"), Tablebase: *stepTables, Threads: options.ReserveProcessors()}
	if _, err := os.Stat(options.DefaultDatabase); err != nil {
		if err := fillStore(b, options.DefaultDatabase); err != nil {
			b.Fatal(err)
		}
	}
	u := launchWith(b, options, func(s *model.Settings) { s.Welcomed, s.ShortenAfter = true, false })
	u.solved(*steppedLine)
	solution, dice := u.Nav.Cursor.Solution, rand.New(rand.NewPCG(1, 1))
	step := func(b *testing.B) {
		var times []time.Duration
		for b.Loop() {
			u.settle()
			view, started := u.Nav.Lookup.View, time.Now()
			switch {
			case len(view.Rows) == 0 || u.Nav.Cursor.Solution.ID != solution.ID:
				u.Nav.Choose(solution)
			case view.Move != board.NoMove:
				u.Nav.Play(view.Move)
			default:
				u.Nav.Play(view.Rows[dice.IntN(len(view.Rows))].Move)
			}
			u.until("the table is there", func() bool { return u.moves.Subject == model.TargetID(u.Nav.Cursor.Target()) })
			times = append(times, time.Since(started))
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		b.ReportMetric(times[len(times)-1].Seconds()*1000, "slowest-ms")
	}
	b.Run("idle", step)
	u.pasteText("1. e3 b6")
	u.press(fyne.KeyF5)
	u.until("the solve runs", func() bool { return u.Runs.Progress.Nodes > 0 && u.Runs.IsRunning("1.e3 b6") })
	b.Run("solving", step)
}
