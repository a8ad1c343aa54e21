package model

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/trial"
)

// work is the query that carries a job out.
func (r *Runner) work(this *run) Query[runResult] {
	s, j, turn := r.m.File.Session, this.Goal, r.timeLimit(this.Goal)
	var shown time.Time
	options := search.SolveOptions{Budgets: job.BudgetsFor(r.m.Prefs.Settings.Patience), Guides: r.m.Guide.followedBy(j), Watcher: job.Watcher{
		Progress: func(progress job.Progress) {
			// A report without workers may be the last.
			if time.Since(shown) >= refreshTime || len(progress.Workers) == 0 {
				shown = time.Now()
				s.Post(func() { r.takeProgress(progress) })
			}
		},
		Log: func(event job.Event) { s.Post(func() { r.takeEvent(this, event) }) },
	}}
	if r.m.Prefs.Settings.UpperLevel {
		options.Level = search.Upper
	}
	shortening := shorten.Options{Objective: j.Objective, MaxPlies: j.MaxPlies, Watcher: options.Watcher, Budgets: options.Budgets, Guides: options.Guides}
	begins := j.Kind != Answering && !r.begun[j.Target.Solution]
	r.begun[j.Target.Solution] = r.begun[j.Target.Solution] || begins
	return func(ctx context.Context, bench *solverctl.Workbench) (end runResult, err error) {
		if begins {
			if err := bench.Replies.NoteStart(ctx, j.Target); err != nil {
				return end, err
			}
		}
		if turn > 0 {
			var cancel func()
			ctx, cancel = context.WithTimeout(ctx, turn)
			defer cancel()
		}
		switch j.Kind {
		case Answering:
			err = bench.Solver.AnswerRequests(ctx, options)
		case Solving:
			end.Result, err = bench.Solver.Solve(ctx, j.Target, options)
		case Shortening:
			improve := bench.Shortener.Shorten
			if j.Limit > 0 {
				improve = bench.Trials.FindBetter
			}
			end.Shortening, err = improve(ctx, j.Target, shortening)
		case Trying:
			end.tried, err = bench.Trials.Try(ctx, j.Target, j.Move, shortening)
		}
		end.outOfTime = errors.Is(ctx.Err(), context.DeadlineExceeded)
		return end, err
	}
}

// A runResult is how a run ended. Only shortening and trying fill in more than the result.
type runResult struct {
	shorten.Shortening
	tried     trial.Outcome
	outOfTime bool
}

// shorteningTurn lets several solutions share the processor, since shortening one may never end.
const shorteningTurn = time.Minute

// timeLimit is how long a job may run, or zero for as long as it takes.
func (r *Runner) timeLimit(j Goal) time.Duration {
	switch {
	case j.Kind != Shortening || j.Limit > 0:
		return j.Limit
	case j.automatic:
		return welcomeShortening
	case len(r.Queue) > 0:
		return shorteningTurn
	default:
		return 0
	}
}

func (r *Runner) takeProgress(progress job.Progress) {
	if passed := progress.Elapsed - r.Progress.Elapsed; passed > 0 && progress.Nodes >= r.Progress.Nodes {
		r.Speed = proof.Nodes(float64(progress.Nodes-r.Progress.Nodes) / passed.Seconds())
	}
	r.Progress = progress
	r.FollowSearch()
	r.Progressed.Fire()
	r.m.Log.Changed.Fire()
}

// FollowSearch stays with a position for as long as any worker does, since their order changes all the time.
// It leaves the board alone under a dialog, which may be about the board's position.
func (r *Runner) FollowSearch() {
	nav, workers := r.m.Nav, r.Progress.Workers
	onBoard := func(worker job.Worker) bool { return board.SameLine(worker.Line, nav.Cursor.Played()) }
	if nav.Following && r.Current != nil && !r.m.window.InDialog() && len(workers) > 0 && !slices.ContainsFunc(workers, onBoard) {
		nav.goTo(nav.CursorFor(r.Current.At(workers[0].Line)))
	}
}

func (r *Runner) showReview(target solution.Target) {
	r.m.Nav.VisitTarget(target)
	r.m.window.ShowReview()
}

func (r *Runner) takeEvent(this *run, event job.Event) {
	j := this.Goal
	if event.Line.Start == (board.Position{}) {
		event.Line = j.Target.Line
	}
	r.m.Log.add(j.At(event.Line), event)
	switch event.Kind {
	case job.NeedsReview:
		r.m.Notices.Offer("A position needs review: "+display.LineTail(event.Line), "Show", func() { r.showReview(j.At(event.Line)) })
		this.notified = this.notified || r.notify(this, j.Subject()+" needs a person", display.Sentence(event.Text))
	case job.Warning:
		r.m.Notices.warn(display.Sentence(event.Text))
	case job.Detail:
	}
}

func (r *Runner) finish(this *run, end runResult, err error) {
	r.Current = nil
	switch {
	case this.unasked && errors.Is(err, solverctl.ErrLocked):
		r.m.Notices.Say("The move was not tried, since another program is solving this database.")
	case err != nil && !errors.Is(err, context.Canceled) && !end.outOfTime:
		r.Queue, r.Paused = nil, false
		what := string(this.Kind) + " " + this.Subject() + " failed"
		if this.Kind == Solving && r.m.Guide.Followed(this.Goal) != "" {
			what += ". It had a guide, which the Guide menu can close"
		}
		r.m.Notices.Fail(what, err)
		r.notify(this, this.Subject()+" failed", display.Sentence(err.Error()))
	case this.resumes && (r.Paused || r.held > 0):
		r.Queue = slices.Insert(slices.DeleteFunc(r.Queue, this.Same), 0, this.Goal)
	case this.resumes || end.outOfTime && !this.automatic && this.Limit == 0:
		r.enqueue(this.Goal)
	case this.Kind == Trying && end.tried.Tried.Move != board.NoMove:
		r.announce(this, "", display.Sentence(end.tried.String()))
	case this.Limit > 0 && end.State == solution.Proven:
		r.announce(this, "", betterMove(this.Target.Line.End(), end.Shortening))
	case this.Kind == Shortening && end.State == solution.Proven:
		r.announce(this, r.shortened(this.Goal, end.Solution), display.Gain(this.Target.Line.End(), end.Shortening))
	case this.interrupted:
		r.m.Log.Note(this.Target, "Stopped")
		r.m.Notices.Say("Stopped. The work so far is saved, and goes on when you start it again.")
	case this.Kind == Answering:
		r.m.Notices.Offer("The analysis has ended.", "Show", func() { r.showReview(this.Target) })
		r.notify(this, display.LineTail(this.Target.Line), "The analysis has ended.")
	default:
		r.reportSolve(this, end.Result)
	}
	for _, waiting := range this.waiting {
		waiting()
	}
	r.advance()
	r.m.File.Reload()
}

// shortened names the solution, or the position if that is not the root.
func (r *Runner) shortened(j Goal, name string) string {
	for _, summary := range r.m.Solutions.All {
		if summary.Name == name && !board.SameLine(summary.Root, j.Target.Line) {
			return j.Subject()
		}
	}
	return cmp.Or(display.Name(name, j.Target.Line), j.Subject())
}

// betterMove gives a position's move and length, before and after.
func betterMove(position board.Position, found shorten.Shortening) string {
	words := func(result solution.Result) string {
		return position.NumberedSAN(result.Move) + ", " + result.Headline(position)
	}
	switch {
	case found.PliesAsStored != found.Before.PliesAsStored:
		// The two lengths do not compare.
		return "The shortest known is " + words(found.Result) + "."
	case found.Plies < found.Before.Plies:
		return "Shorter now: " + words(found.Result) + ". It was " + words(found.Before) + "."
	case found.BestPossible():
		return "There is nothing shorter than " + words(found.Result) + "."
	}
	return "Nothing shorter than " + words(found.Result) + " was found. Asking again goes on from here."
}

// reportSolve reports a solve, and lets it flow into shortening.
func (r *Runner) reportSolve(this *run, result solution.Result) {
	root := this.Target.Line.End()
	r.announce(this, this.Subject(), display.Joined(display.Verdict(root, result, this.Target.Winner), display.State(result), display.Bounds(root, result)))
	if r.m.Prefs.Settings.ShortenAfter && this.guide == "" && result.State == solution.Proven && !result.BestPossible() {
		r.enqueue(Goal{Kind: Shortening, Target: this.Target, automatic: this.automatic})
	}
}

func (r *Runner) announce(this *run, subject, outcome string) {
	r.m.Log.Note(this.Target, outcome)
	if this.automatic {
		return
	}
	r.m.Notices.Say(strings.TrimPrefix(subject+": "+outcome, ": "))
	r.notify(this, cmp.Or(subject, this.Subject()), outcome)
}

// noticeAfter is how long a run must last for the user to have looked away from a window that is still in front.
const noticeAfter = 10 * time.Second

// notify tells the desktop of a run that the user is probably not watching, and reports whether it did.
func (r *Runner) notify(this *run, title, text string) bool {
	if this.automatic || this.unasked || this.interrupted || r.m.window.InFront() && time.Since(this.started) < noticeAfter {
		return false
	}
	r.m.window.Notify(title, text)
	return true
}
