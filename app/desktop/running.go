package desktop

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

// work is the query that carries a job out.
func (r *runner) work(this *run) query[ending] {
	s, j, turn := r.w.session, this.job, r.turn(this.job)
	var shown time.Time
	options := solverctl.SolveOptions{Patience: r.w.settings.Patience, Guide: r.w.guide.followed(j), Watcher: solverctl.Watcher{
		Progress: func(progress solverctl.Progress) {
			// A report without workers may be the last.
			if time.Since(shown) >= refreshTime || len(progress.Workers) == 0 {
				shown = time.Now()
				s.tell(func() { r.hear(progress) })
			}
		},
		Log: func(event solverctl.Event) { s.tell(func() { r.note(this, event) }) },
	}}
	if r.w.settings.UpperLevel {
		options.Level = solverctl.Upper
	}
	return func(ctx context.Context, bench *solverctl.Workbench) (end ending, err error) {
		if turn > 0 {
			var cancel func()
			ctx, cancel = context.WithTimeout(ctx, turn)
			defer cancel()
		}
		switch j.kind {
		case answering:
			err = bench.AnswerRequests(ctx, options)
		case solving:
			end.Result, err = bench.Solve(ctx, j.target, options)
		case shortening:
			end.Shortening, err = bench.Shorten(ctx, j.target, solverctl.ShortenOptions{
				Objective: j.objective, MaxPlies: j.maxPlies, Watcher: options.Watcher, Patience: options.Patience,
			})
		}
		end.outOfTime = errors.Is(ctx.Err(), context.DeadlineExceeded)
		return end, err
	}
}

// An ending is how a run ended. Only shortening fills in more than the result.
type ending struct {
	solverctl.Shortening
	outOfTime bool
}

// shorteningTurn lets several solutions share the processor, since shortening one may never end.
const shorteningTurn = time.Minute

// turn is how long a job may run, or zero for as long as it takes.
func (r *runner) turn(j job) time.Duration {
	switch {
	case j.kind != shortening:
		return 0
	case j.unasked:
		return welcomeShortening
	case len(r.queue) > 0:
		return shorteningTurn
	default:
		return 0
	}
}

func (r *runner) hear(progress solverctl.Progress) {
	if passed := progress.Elapsed - r.progress.Elapsed; passed > 0 && progress.Nodes >= r.progress.Nodes {
		r.speed = enginepool.Nodes(float64(progress.Nodes-r.progress.Nodes) / passed.Seconds())
	}
	r.progress = progress
	r.w.tabs.progress.hear(progress)
	r.w.status.showRun()
}

func (r *runner) note(this *run, event solverctl.Event) {
	j := this.job
	if event.Line.Start == (board.Position{}) {
		event.Line = j.target.Line
	}
	r.w.tabs.log.add(j.at(event.Line), event)
	switch event.Kind {
	case solverctl.NeedsReview:
		r.w.status.offer("A position needs review: "+lineTail(event.Line), "Show", func() { r.w.tabs.review.visit(j.at(event.Line)) })
		this.called = this.called || r.notify(this, j.subject()+" needs a person", sentence(event.Text))
	case solverctl.Warning:
		r.w.status.warn(sentence(event.Text))
	case solverctl.Detail:
	}
}

func (r *runner) finish(this *run, end ending, err error) {
	r.current = nil
	switch {
	case err != nil && !errors.Is(err, context.Canceled) && !end.outOfTime:
		r.queue, r.paused = nil, false
		what := string(this.kind) + " " + this.subject() + " failed"
		if this.kind == solving && r.w.guide.followed(this.job) != "" {
			what += ". It had a guide, which the Guide menu can close"
		}
		r.w.fail(what, err)
		r.notify(this, this.subject()+" failed", sentence(err.Error()))
	case this.resumes && (r.paused || r.held > 0):
		r.queue = slices.Insert(slices.DeleteFunc(r.queue, this.same), 0, this.job)
	case this.resumes || end.outOfTime && !this.unasked:
		r.enqueue(this.job)
	case this.kind == shortening && end.State == solverctl.Proven:
		r.announce(this, cmp.Or(end.Solution, this.subject()), gainText(this.target.Line.End(), end.Shortening))
	case this.interrupted:
		r.w.tabs.log.note(this.target, "Stopped")
		r.w.status.say("Stopped. The work so far is saved, and goes on when you start it again.")
	case this.kind == answering:
		r.w.status.offer("The analysis has ended.", "Show", func() { r.w.tabs.review.visit(this.target) })
		r.notify(this, lineTail(this.target.Line), "The analysis has ended.")
	default:
		r.conclude(this, end.Result)
	}
	for _, waiting := range this.waiting {
		waiting()
	}
	r.advance()
	r.w.reload()
}

// conclude reports a solve, and lets it flow into shortening.
func (r *runner) conclude(this *run, result solverctl.Result) {
	headline := fromStart(this.target.Line.End())
	r.announce(this, this.subject(), joined(verdictText(result, this.target.Winner, headline), stateCell(result).Text, boundsText(result, headline)))
	if r.w.settings.ShortenAfter && result.State == solverctl.Proven && !result.BestPossible() {
		r.enqueue(job{kind: shortening, target: this.target, unasked: this.unasked})
	}
}

func (r *runner) announce(this *run, subject, outcome string) {
	r.w.tabs.log.note(this.target, outcome)
	if this.unasked {
		return
	}
	r.w.status.say(subject + ": " + outcome)
	r.notify(this, subject, outcome)
}
