package desktop

import (
	"context"
	"slices"
	"time"

	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

// A run is the job in progress.
type run struct {
	job
	started time.Time
	cancel  context.CancelFunc
	// called is set once the user has been called to a review, until they decide something.
	called bool
	// interrupted is set when the run was told to end, and resumes when it is to be queued again.
	interrupted, resumes bool
	// waiting is what must be done once it has ended.
	waiting []func()
}

// A runner works through jobs one at a time, since each uses every core.
type runner struct {
	w       *window
	current *run
	queue   []job
	paused  bool
	// held counts the changes under way during which no job may start.
	held     int
	progress solverctl.Progress
	// speed is the nodes a second since the report before.
	speed enginepool.Nodes
}

// add queues a job unless it is queued or running. Shortening has no end, so it gives way to all else.
func (r *runner) add(next job) {
	if running := r.current != nil && !r.current.interrupted && r.current.same(next); !running {
		r.enqueue(next)
	}
	if at := slices.IndexFunc(r.queue, next.same); at >= 0 {
		if first := slices.IndexFunc(r.queue, func(queued job) bool { return queued.kind == shortening }); first >= 0 && first < at {
			r.queue = slices.Insert(slices.Delete(r.queue, at, at+1), first, next)
		}
		if r.current != nil && r.current.kind == shortening {
			r.interrupt(true)
		}
	}
	r.paused = false
	r.advance()
}

func (r *runner) enqueue(next job) {
	if !slices.ContainsFunc(r.queue, next.same) {
		r.queue = append(r.queue, next)
	}
}

func (r *runner) interrupt(resumes bool) {
	if r.current != nil {
		r.current.resumes = resumes && (r.current.resumes || !r.current.interrupted)
		r.current.interrupted = true
		r.current.cancel()
	}
}

func (r *runner) stop() {
	r.queue, r.paused = nil, false
	r.interrupt(false)
	r.show()
}

// togglePause frees the processor and keeps the queue.
func (r *runner) togglePause() {
	r.paused = !r.paused && r.busy()
	if r.paused {
		r.interrupt(true)
	}
	r.advance()
}

// alter changes a solution while no job works on it, since jobs know their solution by name.
// Its jobs then go on under the new name, or with an empty one are dropped.
func (r *runner) alter(name, newName, failure string, work query[nothing], then func()) {
	r.held++
	begin := func() {
		ask(r.w.session, work, func(_ nothing, err error) {
			r.held--
			if err != nil {
				r.w.fail(failure, err)
			} else {
				r.rename(name, newName)
				then()
			}
			r.advance()
			r.w.reload()
		})
	}
	if !r.isRunning(name) {
		begin()
		return
	}
	r.current.waiting = append(r.current.waiting, begin)
	r.interrupt(true)
}

func (r *runner) rename(name, newName string) {
	r.queue = slices.DeleteFunc(r.queue, func(queued job) bool { return queued.target.Solution == name && newName == "" })
	for i := range r.queue {
		if r.queue[i].target.Solution == name {
			r.queue[i].target.Solution = newName
		}
	}
	r.paused = r.paused && r.busy()
}

// restart follows a change of session, which has ended the run. The jobs go on only in the same file.
func (r *runner) restart(sameFile bool) {
	if r.current != nil && (!r.current.interrupted || r.current.resumes) {
		r.queue = slices.Insert(r.queue, 0, r.current.job)
	}
	r.current, r.held = nil, 0
	if !sameFile {
		r.queue, r.paused = nil, false
	}
	r.advance()
}

func (r *runner) busy() bool { return r.current != nil || len(r.queue) > 0 }

func (r *runner) isRunning(solution string) bool {
	return r.current != nil && r.current.kind != answering && r.current.target.Solution == solution
}

func (r *runner) isDoing(kind jobKind, solution string) bool {
	return r.isRunning(solution) && r.current.kind == kind
}

func (r *runner) isQueued(solution string) bool {
	return slices.ContainsFunc(r.queue, func(queued job) bool { return queued.target.Solution == solution })
}

func (r *runner) advance() {
	if r.current == nil && !r.paused && r.held == 0 && len(r.queue) > 0 {
		this := &run{job: r.queue[0], started: time.Now()}
		r.current, r.queue, r.progress, r.speed = this, r.queue[1:], solverctl.Progress{}, 0
		r.w.tabs.progress.begin(this.job)
		r.w.tabs.log.note(this.target, string(this.kind)+" started")
		this.cancel = ask(r.w.session, r.work(this), func(end ending, err error) { r.finish(this, end, err) })
	}
	r.show()
}

func (r *runner) show() {
	r.w.toolbar.show()
	r.w.solutions.show()
	r.w.verdict.show()
	r.w.status.showRun()
	r.w.tabs.progress.show()
}

// solve works on the solution from its root, or outside a solution on the board's position.
func (w *window) solve() { w.solveFrom(w.cursor.root()) }

func (w *window) solveHere() { w.solveFrom(w.cursor.target()) }

func (w *window) solveFrom(target solverctl.Target) {
	if w.cursor.inSolution() && startsWith(target.Line, w.cursor.solution.Root) {
		w.runs.add(job{kind: solving, target: target})
		return
	}
	target.Solution = ""
	w.create(target, true)
}
