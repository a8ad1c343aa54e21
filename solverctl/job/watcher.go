package job

import (
	"fmt"
	"sync"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/internal/periodic"
	"lastpiece/solverctl/solution"
)

// A Watcher hears how a run goes. Either function may be nil. They are called one at a time and must not block.
type Watcher struct {
	// Progress is called a few times a second, and once at the end.
	Progress func(Progress)
	Log      func(Event)
}

// Progress is a snapshot of a run.
type Progress struct {
	Elapsed time.Duration
	Nodes   proof.Nodes
	// Open counts the open positions that the run is working on, and Reviews those of them that wait for a person.
	Open, Reviews int
	// Saved counts the facts that the run has stored.
	Saved board.Positions
	// Result is where the target stands.
	Result  solution.Result
	Workers []Worker
	// Request is the request that is being answered. Its ID is zero when there is none.
	Request RequestProgress
}

// A Worker is one search in progress.
type Worker struct {
	Line board.Line
	// Activity is a word such as "proving" or "engine".
	Activity string
	Threads  int
	// Standing is how far an engine or a table has got, as in "depth 14, Ba6 +2.18", or empty.
	Standing string
}

// BuildingTable is the Activity of a worker that builds an endgame table.
const BuildingTable = "building a table"

// An Event is a line of the log.
type Event struct {
	Time time.Time
	Kind EventKind
	// Line leads to the position concerned. Text does not repeat it.
	Line board.Line
	Text string
}

// An EventKind says how much an event matters.
type EventKind uint8

const (
	// Detail is a step of the work, such as a defence proven.
	Detail EventKind = iota
	// Warning is something that went wrong without ending the run.
	Warning
	// NeedsReview says that a position has entered the review queue.
	NeedsReview
)

// A Reporter lets any goroutine call a watcher, one at a time.
type Reporter struct {
	mutex   sync.Mutex
	Watcher Watcher
}

func (r *Reporter) Progress(progress Progress) {
	if r.Watcher.Progress != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.Watcher.Progress(progress)
	}
}

func (r *Reporter) Log(kind EventKind, line board.Line, format string, args ...any) {
	r.Tell(Event{Time: time.Now(), Kind: kind, Line: line, Text: fmt.Sprintf(format, args...)})
}

// Tell passes an event on.
func (r *Reporter) Tell(event Event) {
	if r.Watcher.Log != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.Watcher.Log(event)
	}
}

// ReportEvery shows snapshots to a watcher until stop is called, and one more then.
func ReportEvery(interval time.Duration, watcher Watcher, snapshot func() Progress) (stop func()) {
	if watcher.Progress == nil {
		return func() {}
	}
	report := func() { watcher.Progress(snapshot()) }
	stopReports := periodic.Every(interval, report)
	return func() {
		stopReports()
		report()
	}
}

// A RequestProgress says how far the answer to a request is.
type RequestProgress struct {
	record.Request
	// Searched is the share of its budget that the prover has spent, from 0 to 1. The engine may take longer.
	Searched float64
}

// PollInterval is how often the file is looked at for others' changes, and how often a run reports.
const PollInterval = 200 * time.Millisecond
