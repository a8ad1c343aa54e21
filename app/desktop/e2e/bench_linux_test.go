package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var database = flag.String("database", "", "the `file` that BenchmarkWindow opens, named from the project's root")

// processorTime is what the program's threads have used so far.
func (p *program) processorTime() (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.process.Process.Pid))
	p.check(err)
	if len(threads) == 0 {
		p.t.Skip("the kernel keeps no scheduler statistics")
	}
	for _, thread := range threads {
		text, err := os.ReadFile(thread)
		p.check(err)
		var used time.Duration
		_, err = fmt.Sscan(string(text), &used)
		p.check(err)
		total += used
	}
	return total
}

// BenchmarkWindow times a launch, from the start of the process until the file is open and the board is drawn,
// and measures what the window uses while nothing happens.
func BenchmarkWindow(b *testing.B) {
	var arguments []string
	if *database != "" {
		arguments = []string{fromRoot(*database)}
	}
	b.Run("launch", func(b *testing.B) {
		p := install(b, 1, "welcomed = true\n")
		// The first launch compiles the shaders.
		p.launch(arguments...)
		p.quit()
		for b.Loop() {
			p.launch(arguments...)
			b.StopTimer()
			p.quit()
			b.StartTimer()
		}
	})
	b.Run("idle", func(b *testing.B) {
		const settling, round = 8 * time.Second, 3 * time.Second
		p := install(b, 1, "welcomed = true\n")
		p.launch(arguments...)
		time.Sleep(settling)
		before := p.processorTime()
		for b.Loop() {
			time.Sleep(round)
		}
		b.ReportMetric(100*float64(p.processorTime()-before)/float64(b.Elapsed()), "%core")
		p.quit()
	})
}
