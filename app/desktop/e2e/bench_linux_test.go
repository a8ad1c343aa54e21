package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"lastpiece/internal/xscreen"
)

var database = flag.String("database", "", "the `file` that BenchmarkWindow opens, by its absolute path")

// processorTime is what the program's threads have used so far.
func processorTime(p *xscreen.Program) (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.Process.Process.Pid))
	p.Check(err)
	if len(threads) == 0 {
		p.T.Fatal("the kernel keeps no scheduler statistics")
	}
	for _, thread := range threads {
		text, err := os.ReadFile(thread)
		p.Check(err)
		var used time.Duration
		_, err = fmt.Sscan(string(text), &used)
		p.Check(err)
		total += used
	}
	return total
}

// BenchmarkWindow times a launch, from the start of the process until the file is open and the board is drawn,
// and measures what the window uses while nothing happens.
func BenchmarkWindow(b *testing.B) {
	var arguments []string
	if *database != "" {
		arguments = []string{*database}
	}
	b.Run("launch", func(b *testing.B) {
		p := installed(b, 1, "welcomed = true\n")
		// The first launch compiles the shaders.
		p.Launch(arguments...)
		p.Quit()
		for b.Loop() {
			p.Launch(arguments...)
			b.StopTimer()
			p.Quit()
			b.StartTimer()
		}
	})
	b.Run("idle", func(b *testing.B) {
		const settling, round = 8 * time.Second, 3 * time.Second
		p := installed(b, 1, "welcomed = true\n")
		p.Launch(arguments...)
		time.Sleep(settling)
		before := processorTime(p)
		for b.Loop() {
			time.Sleep(round)
		}
		b.ReportMetric(100*float64(processorTime(p)-before)/float64(b.Elapsed()), "%core")
		p.Quit()
	})
}
