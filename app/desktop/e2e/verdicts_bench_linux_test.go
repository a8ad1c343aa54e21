package e2e

import (
	"bytes"
	"cmp"
	"flag"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/internal/xscreen"
	"lastpiece/solverctl/solution"
)

var tables = flag.String("tables", "", "the `folder` of the standard endgame tables, for BenchmarkVerdicts")

// Places in a window of 1280x720.
var (
	moveList     = image.Rect(740, 440, 1270, 640)
	verdictCells = image.Rect(735, 135, 968, 340)
)

const pollTime = 10 * time.Millisecond

// BenchmarkFirstMark times a game's review on a first launch, from the click that opens its file until the screen shows a "??".
func BenchmarkFirstMark(b *testing.B) {
	const game = "1. e3 b5 2. Bxb5 Bb7 3. Bxd7 Bxg2 4. Bxe8 Bxh1 5. Bxf7 Qxd2 6. Bxg8 Qxc2 7. Qxc2 Rxg8 8. Qxh7 Rh8 9. Qxh8 Bg2 10. Qxg7 Bxg7 *"
	folder := b.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "game.pgn"), []byte(game), 0o600); err != nil {
		b.Fatal(err)
	}
	var clock, processor time.Duration
	for b.Loop() {
		p := installed(b, 1, "theme = 'light'\nexport_folder = '"+folder+"'\n")
		p.Launch("--tablebase", b.TempDir())
		p.Press("ctrl+r")
		p.PickOnlyFile()
		started, used := time.Now(), processorTime(p)
		p.Until("a move is marked", func() bool { return hasRed(p.PictureOf(moveList)) })
		clock, processor = clock+time.Since(started), processor+processorTime(p)-used
		p.Quit()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(clock.Seconds()/float64(b.N), "s")
	b.ReportMetric(processor.Seconds()/float64(b.N), "cpu-s")
}

func hasRed(picture *image.RGBA) bool {
	for pixel := range slices.Chunk(picture.Pix, 4) {
		if int(pixel[0]) > int(max(pixel[1], pixel[2]))+100 {
			return true
		}
	}
	return false
}

// BenchmarkVerdicts times steps to positions that the window has not shown yet, from the key until the table's verdicts
// are on the screen. Nothing is searched, so all that it shows is what the file or the tables hold.
func BenchmarkVerdicts(b *testing.B) {
	const settings = "welcomed = true\nshorten_after_solving = false\njudge_moves = false\nbuild_tables = false\n"
	b.Run("file", func(b *testing.B) {
		p := installed(b, 1, settings)
		p.Launch()
		p.NewSolution("1. e3 Na6")
		p.Until("it is proven", func() bool { return p.Summary("1.e3 Na6").Result.State == solution.Proven })
		timeSteps(b, p)
	})
	b.Run("tables", func(b *testing.B) {
		if *tables == "" {
			b.Skip("-tables names no folder")
		}
		p := installed(b, 1, settings)
		p.Launch("--tablebase", *tables)
		p.Press("ctrl+n", "Tab")
		p.Write("8/8/8/2k5/8/8/7R/K6R w")
		p.Press("Return")
		timeSteps(b, p)
	})
}

func timeSteps(b *testing.B, p *xscreen.Program) {
	// A step is over once the table has changed and then stood still for settling.
	const settling, longest = time.Second, 20 * time.Second
	var clock, processor []time.Duration
	p.Still()
	for b.Loop() {
		last := p.PictureOf(verdictCells)
		started, used := time.Now(), processorTime(p)
		p.Press("Right")
		var took, cost time.Duration
		for ; time.Since(started) < cmp.Or(took, longest)+settling; time.Sleep(pollTime) {
			if next := p.PictureOf(verdictCells); !bytes.Equal(next.Pix, last.Pix) {
				last, took, cost = next, time.Since(started), processorTime(p)-used
			}
		}
		if took == 0 {
			b.Fatal("the table did not change: take fewer steps than the game has")
		}
		clock, processor = append(clock, took), append(processor, cost)
	}
	p.Quit()
	b.Log("each step:", clock)
	slices.Sort(clock)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(clock[len(clock)/2].Milliseconds()), "median-ms")
	b.ReportMetric(float64(slices.Max(clock).Milliseconds()), "worst-ms")
	b.ReportMetric(float64(slices.Max(processor).Milliseconds()), "worst-cpu-ms")
}
