package desktop

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// A jobKind is what the status bar calls the work.
type jobKind string

const (
	solving    jobKind = "Solving"
	shortening jobKind = "Shortening"
	answering  jobKind = "Analysing"
)

func (k jobKind) noun() string { return strings.ToLower(string(k)) }

// A job is one run of the solver.
type job struct {
	kind   jobKind
	target solverctl.Target
	// unasked marks the first launch's work, which sends no notification.
	unasked bool
}

func (j job) same(other job) bool {
	return j.kind == other.kind && (j.kind == answering || subjectOf(j.target) == subjectOf(other.target))
}

// at is a position that the job works on.
func (j job) at(line board.Line) solverctl.Target {
	j.target.Line = line
	return j.target
}

func (j job) subject() string {
	if j.kind == answering {
		return "requested positions"
	}
	if len(j.target.Line.Moves) == 0 && j.target.Solution != "" {
		return j.target.Solution
	}
	return lineText(j.target.Line)
}

// A run is the job in progress.
type run struct {
	job
	cancel context.CancelFunc
	// interrupted is set when the run was told to end, and resumes when it is to be queued again.
	interrupted, resumes bool
}

// A runner works through jobs one at a time, since each uses every core.
type runner struct {
	w        *window
	current  *run
	queue    []job
	paused   bool
	progress solverctl.Progress
}

// noticeAfter is how long a run must last for the user to have turned to something else.
const noticeAfter = 10 * time.Second

// add queues a job unless it is queued or running. Shortening has no end, so it gives way to all else.
func (r *runner) add(next job) {
	running := r.current != nil && !r.current.interrupted && r.current.same(next)
	if !running && !slices.ContainsFunc(r.queue, next.same) {
		at := slices.IndexFunc(r.queue, func(queued job) bool { return queued.kind == shortening })
		if at < 0 || next.kind == shortening && next.unasked {
			at = len(r.queue)
		}
		r.queue = slices.Insert(r.queue, at, next)
		if r.current != nil && r.current.kind == shortening && !next.unasked {
			r.interrupt(true)
		}
	}
	r.paused = false
	r.advance()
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

// drop ends and forgets the jobs that match.
func (r *runner) drop(matches func(job) bool) {
	r.queue = slices.DeleteFunc(r.queue, matches)
	if r.current != nil && matches(r.current.job) {
		r.interrupt(false)
	}
	r.show()
}

// rename keeps jobs pointing at their solution, which they know by name.
func (r *runner) rename(from, to string) {
	for i := range r.queue {
		if r.queue[i].target.Solution == from {
			r.queue[i].target.Solution = to
		}
	}
	if r.isRunning(from) && from != to {
		r.current.target.Solution = to
		r.interrupt(true)
	}
}

// restart follows a change of session, which has ended the run. The jobs go on only in the same file.
func (r *runner) restart(sameFile bool) {
	if r.current != nil && (!r.current.interrupted || r.current.resumes) {
		r.queue = slices.Insert(r.queue, 0, r.current.job)
	}
	r.current = nil
	if !sameFile {
		r.queue, r.paused = nil, false
	}
	r.advance()
}

func (r *runner) busy() bool { return r.current != nil || len(r.queue) > 0 }

func (r *runner) isRunning(solution string) bool {
	return r.current != nil && r.current.kind != answering && r.current.target.Solution == solution
}

func (r *runner) isSolving(solution string) bool {
	return r.isRunning(solution) && r.current.kind == solving
}

func (r *runner) isQueued(solution string) bool {
	return slices.ContainsFunc(r.queue, func(queued job) bool { return queued.target.Solution == solution })
}

func (r *runner) advance() {
	if r.current == nil && !r.paused && len(r.queue) > 0 {
		this := &run{job: r.queue[0]}
		r.current, r.queue, r.progress = this, r.queue[1:], solverctl.Progress{}
		r.w.tabs.progress.begin(this.job)
		r.w.tabs.log.note(this.target, string(this.kind)+" started")
		this.cancel = ask(r.w.session, r.work(this), func(result solverctl.Result, err error) { r.finish(this, result, err) })
	}
	r.show()
}

func (r *runner) work(this *run) query[solverctl.Result] {
	s, j := r.w.session, this.job
	options := solverctl.SolveOptions{Patience: r.w.settings.Patience, Watcher: solverctl.Watcher{
		Progress: func(progress solverctl.Progress) { s.tell(func() { r.hear(progress) }) },
		Log:      func(event solverctl.Event) { s.tell(func() { r.note(j, event) }) },
	}}
	if r.w.settings.UpperLevel {
		options.Level = solverctl.Upper
	}
	return func(ctx context.Context, bench *solverctl.Workbench) (solverctl.Result, error) {
		switch j.kind {
		case answering:
			return solverctl.Result{}, bench.AnswerRequests(ctx, options)
		default:
			return bench.Solve(ctx, j.target, options)
		}
	}
}

func (r *runner) hear(progress solverctl.Progress) {
	r.progress = progress
	r.w.tabs.progress.hear(progress)
	r.w.status.showRun()
}

func (r *runner) note(j job, event solverctl.Event) {
	if event.Line.Start == (board.Position{}) {
		event.Line = j.target.Line
	}
	r.w.tabs.log.add(j.at(event.Line), event)
	switch event.Kind {
	case solverctl.NeedsReview:
		r.w.status.offer("A position needs review: "+lineTail(event.Line), "Show", func() { r.w.tabs.review.visit(j.at(event.Line)) })
		if r.w.tabs.review.waiting() == 0 && !j.unasked {
			r.w.app.SendNotification(fyne.NewNotification(j.subject()+" needs a person", sentence(event.Text)))
		}
	case solverctl.Warning:
		r.w.status.warn(sentence(event.Text))
	case solverctl.Detail:
	}
}

func (r *runner) finish(this *run, result solverctl.Result, err error) {
	r.current = nil
	switch {
	case err != nil && !errors.Is(err, context.Canceled):
		r.queue, r.paused = nil, false
		r.w.fail(string(this.kind)+" "+this.subject()+" failed", err)
	case this.resumes && r.paused:
		r.queue = slices.Insert(r.queue, 0, this.job)
	case this.resumes:
		r.queue = append(r.queue, this.job)
	case this.interrupted:
		r.w.tabs.log.note(this.target, "Stopped")
		r.w.status.say("Stopped. The work so far is saved, and goes on when you start it again.")
	case this.kind != answering:
		r.announce(this.job, result)
	}
	r.advance()
	r.w.reload()
}

func (r *runner) announce(j job, result solverctl.Result) {
	headline := fromStart(j.target.Line.End())
	outcome := joined(verdictText(result, j.target.Winner, headline), stateCell(result).Text, boundsText(result, headline))
	r.w.tabs.log.note(j.target, outcome)
	if j.unasked {
		return
	}
	r.w.status.say(j.subject() + ": " + outcome)
	if r.progress.Elapsed > noticeAfter {
		r.w.app.SendNotification(fyne.NewNotification(j.subject(), outcome))
	}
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
