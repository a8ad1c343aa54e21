package call

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

const (
	terminalInterval = 200 * time.Millisecond
	// A log gets a line after this long, and then at intervals that double up to the longest, as a run may last months.
	firstLogInterval   = 2 * time.Second
	longestLogInterval = time.Minute
)

// A progress reports long work on standard error: on a terminal as one live line, and elsewhere as plain lines.
// Work that ends quickly prints nothing.
type progress struct {
	text atomic.Pointer[string]
	// Stop takes the live line away. Call it before printing the result; calling it again does nothing.
	Stop func()
}

// StartProgress shows the latest text given to setf.
func (c *Call) StartProgress() *progress {
	p := new(progress)
	p.Setf("working")
	p.Stop = c.Watch(func() string { return *p.text.Load() })
	return p
}

// Setf is safe for concurrent use.
func (p *progress) Setf(format string, args ...any) { p.text.Store(new(fmt.Sprintf(format, args...))) }

// Watch reports progress as StartProgress does, for work that can be asked how far it is.
func (c *Call) Watch(describe func() string) (stop func()) {
	start, done := time.Now(), make(chan struct{})
	line := func() string { return fmt.Sprintf("[%s] %s", time.Since(start).Round(time.Second), describe()) }
	var reporter sync.WaitGroup
	reporter.Go(func() {
		if file, ok := c.Errors.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			for !endsWithin(terminalInterval, done) {
				c.redraw("", fitted(line(), file))
			}
			c.redraw("", "")
			return
		}
		for interval := firstLogInterval; !endsWithin(interval, done); interval = min(2*interval, longestLogInterval) {
			c.Notef("%s", line())
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		reporter.Wait()
	})
}

// fitted cuts a line to a terminal's width, as one that wraps cannot be drawn over.
func fitted(line string, terminal *os.File) string {
	const margin = len("^C ") // for the terminal's echo
	if width, _, err := term.GetSize(int(terminal.Fd())); err == nil && width > margin {
		return fmt.Sprintf("%.*s", width-margin, line)
	}
	return line
}

func endsWithin(wait time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(wait):
		return false
	}
}

// A liveLine is the unfinished last line of a terminal.
type liveLine struct {
	mutex sync.Mutex
	width int
}

// Notef writes a line to standard error. It is safe for concurrent use, also while progress shows.
func (c *Call) Notef(format string, args ...any) { c.redraw(fmt.Sprintf(format+"\n", args...), "") }

// redraw wipes the live line, then writes whole lines and a new live one. It needs no escape codes, which not every
// Windows console takes.
func (c *Call) redraw(lines, live string) {
	c.liveLine.mutex.Lock()
	defer c.liveLine.mutex.Unlock()
	if c.liveLine.width > 0 {
		lines = "\r" + strings.Repeat(" ", c.liveLine.width) + "\r" + lines
	}
	c.liveLine.width = utf8.RuneCountInString(live)
	_, _ = fmt.Fprint(c.Errors, lines, live) // a failure to write here has nowhere to go
}

// NoteAll writes the remarks that are not empty.
func (c *Call) NoteAll(remarks ...string) {
	for _, remark := range remarks {
		if remark != "" {
			c.Notef("%s", remark)
		}
	}
}
