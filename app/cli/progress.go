package cli

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	terminalInterval = 200 * time.Millisecond
	// A log gets a line after this long, and then at intervals that double up to the longest, as a run may last months.
	firstLogInterval   = 2 * time.Second
	longestLogInterval = time.Minute
	// spinnerColumns is what the spinner and the elapsed time take of a terminal's line.
	spinnerColumns = 18
)

// A progress reports long work on standard error: on a terminal as one live line, and elsewhere as plain lines.
// Work that ends quickly prints nothing.
type progress struct {
	text atomic.Pointer[string]
	// stop takes the live line away. Call it before printing anything else; calling it again does nothing.
	stop func()
}

// startProgress shows the latest text given to setf.
func (c *call) startProgress() *progress {
	p := new(progress)
	p.setf("working")
	p.stop = c.watch(func() string { return *p.text.Load() })
	return p
}

// setf is safe for concurrent use.
func (p *progress) setf(format string, args ...any) { p.text.Store(new(fmt.Sprintf(format, args...))) }

// watch reports progress as startProgress does, for work that can be asked how far it is.
func (c *call) watch(describe func() string) (stop func()) {
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		if file, ok := c.Errors.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			spin(file, describe, done)
		} else {
			c.log(describe, done)
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		reporter.Wait()
	})
}

func spin(terminal *os.File, describe func() string, done <-chan struct{}) {
	spinner := progressbar.NewOptions(-1, progressbar.OptionSetWriter(terminal), progressbar.OptionSetSpinnerChangeInterval(0))
	for !endsWithin(terminalInterval, done) {
		text := describe()
		// A line that wraps could not be drawn over.
		if width, _, err := term.GetSize(int(terminal.Fd())); err == nil && width > spinnerColumns {
			text = fmt.Sprintf("%.*s", width-spinnerColumns, text)
		}
		spinner.Describe(text)
	}
	_ = spinner.Clear() // a terminal that has gone needs no clearing
}

func (c *call) log(describe func() string, done <-chan struct{}) {
	start := time.Now()
	for interval := firstLogInterval; !endsWithin(interval, done); interval = min(2*interval, longestLogInterval) {
		c.notef("[%s] %s", time.Since(start).Round(time.Second), describe())
	}
}

func endsWithin(wait time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(wait):
		return false
	}
}
