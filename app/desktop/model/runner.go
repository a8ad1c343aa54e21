package model

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A run is the job in progress.
type run struct {
	Goal
	started time.Time
	cancel  context.CancelFunc
	// notified is set once the user has been called to a review, until they decide something.
	notified bool
	// interrupted is set when the run was told to end, and resumes when it is to be queued again.
	interrupted, resumes bool
	// waiting is what must be done once it has ended.
	waiting []func()
}

// A Runner works through jobs one at a time, since each uses every core.
type Runner struct {
	m       *Model
	Current *run
	Queue   []Goal
	Paused  bool
	// held counts the changes under way during which no job may start.
	held int
	// begun marks the solutions that have had a job since the runner was last idle. All those jobs count as one run.
	begun    map[string]bool
	Progress job.Progress
	// Speed is the nodes a second since the report before.
	Speed proof.Nodes

	// Changed fires when the queue has, and Progressed after each report.
	Changed, Started, Progressed Signal
}

// Add queues a job unless it is queued or running. It goes ahead of those that are less urgent.
func (r *Runner) Add(next Goal) {
	if running := r.Current != nil && !r.Current.interrupted && r.Current.Same(next); !running {
		r.stopUnasked()
		r.enqueue(next)
	}
	givesWay := func(other Goal) bool { return other.Limit == 0 && (next.Limit > 0 || other.Kind == Shortening) }
	if at := slices.IndexFunc(r.Queue, next.Same); at >= 0 {
		if first := slices.IndexFunc(r.Queue, givesWay); first >= 0 && first < at {
			r.Queue = slices.Insert(slices.Delete(r.Queue, at, at+1), first, next)
		}
		if r.Current != nil && givesWay(r.Current.Goal) {
			r.interrupt(true)
		}
	}
	r.Paused = false
	r.advance()
}

func (r *Runner) enqueue(next Goal) {
	if !slices.ContainsFunc(r.Queue, next.Same) {
		r.Queue = append(r.Queue, next)
	}
}

func (r *Runner) interrupt(resumes bool) {
	if r.Current != nil {
		r.Current.resumes = resumes && (r.Current.resumes || !r.Current.interrupted)
		r.Current.interrupted = true
		r.Current.cancel()
	}
}

func (r *Runner) Stop() {
	r.Queue, r.Paused = nil, false
	r.interrupt(false)
	r.Changed.Fire()
}

// Pausable is true without a run too, while moves are judged in the background.
func (r *Runner) Pausable() bool { return r.Busy() || r.Paused || r.m.judges() }

// spareThreads is for a search that is no run.
func (r *Runner) spareThreads() int {
	if r.Current != nil {
		return 1
	}
	return r.m.File.Session.Bench.Runners.Options.Threads
}

// TogglePause frees the processor and keeps the queue.
func (r *Runner) TogglePause() {
	r.Paused = !r.Paused && r.Pausable()
	if r.Paused {
		r.interrupt(true)
	}
	r.advance()
}

// changeSolution changes a solution while no job works on it, since jobs know their solution by name.
// Its jobs then go on under the new name, or with an empty one are dropped.
func (r *Runner) changeSolution(name, newName, failure string, work Query[Nothing], then func()) {
	r.held++
	begin := func() {
		Ask(r.m.File.Session, work, func(_ Nothing, err error) {
			r.held--
			if err != nil {
				r.m.Notices.Fail(failure, err)
			} else {
				r.rename(name, newName)
				then()
			}
			r.advance()
			r.m.File.Reload()
		})
	}
	if !r.IsRunning(name) {
		begin()
		return
	}
	r.Current.waiting = append(r.Current.waiting, begin)
	r.interrupt(true)
}

func (r *Runner) rename(name, newName string) {
	r.Queue = slices.DeleteFunc(r.Queue, func(queued Goal) bool { return queued.Target.Solution == name && newName == "" })
	for i := range r.Queue {
		if r.Queue[i].Target.Solution == name {
			r.Queue[i].Target.Solution = newName
		}
	}
	r.Paused = r.Paused && r.Busy()
}

// restart follows a change of session, which has ended the run. The jobs go on only in the same file.
func (r *Runner) restart(sameFile bool) {
	if r.Current != nil && (!r.Current.interrupted || r.Current.resumes) {
		r.Queue = slices.Insert(r.Queue, 0, r.Current.Goal)
	}
	r.Current, r.held = nil, 0
	if !sameFile {
		r.Queue, r.Paused = nil, false
	}
	r.advance()
}

func (r *Runner) Busy() bool { return r.Current != nil || len(r.Queue) > 0 }

func (r *Runner) IsRunning(solution string) bool {
	return r.Current != nil && r.Current.Kind != Answering && r.Current.Target.Solution == solution
}

func (r *Runner) IsDoing(kind GoalKind, solution string) bool {
	return r.IsRunning(solution) && r.Current.Kind == kind
}

func (r *Runner) IsQueued(solution string) bool {
	return slices.ContainsFunc(r.Queue, func(queued Goal) bool { return queued.Target.Solution == solution })
}

func (r *Runner) advance() {
	if r.Current == nil && !r.Paused && r.held == 0 && len(r.Queue) > 0 {
		this := &run{Goal: r.Queue[0], started: time.Now()}
		r.Current, r.Queue, r.Progress, r.Speed = this, r.Queue[1:], job.Progress{}, 0
		r.Started.Fire()
		r.m.Log.Note(this.Target, string(this.Kind)+" started")
		this.cancel = Ask(r.m.File.Session, r.work(this), func(end runResult, err error) { r.finish(this, end, err) })
	}
	if !r.Busy() {
		clear(r.begun)
	}
	r.Changed.Fire()
}

// Solve works on the solution from its root, or outside a solution on the board's position.
func (r *Runner) Solve() { r.SolveFrom(r.m.Nav.Cursor.Root()) }

func (r *Runner) SolveHere() { r.SolveFrom(r.m.Nav.Cursor.Target()) }

func (r *Runner) SolveFrom(target solution.Target) {
	if r.m.Nav.Cursor.InSolution() && board.StartsWith(target.Line, r.m.Nav.Cursor.Solution.Root) {
		r.Add(Goal{Kind: Solving, Target: target})
		return
	}
	target.Solution = ""
	r.m.Solutions.Create(target, true)
}

// Shorten works on the board's position, and solves it first if need be.
func (r *Runner) Shorten() {
	r.addInSolution(Goal{Kind: Shortening, Target: r.m.Nav.Cursor.Inside()})
	r.m.Notices.Say("Shortening goes on until the win is best possible, or you press Stop.")
}

// questionTime is what a question about one position gets. Asking again resumes it.
const questionTime = time.Minute

// FindBetter races the rivals of the winner's move on the board.
func (r *Runner) FindBetter() {
	if r.m.Nav.steerable() {
		r.addInSolution(Goal{Kind: Shortening, Target: r.m.Nav.Cursor.Target(), Limit: questionTime})
		r.m.window.ShowRivals()
	}
}

// Try solves a move of the winner's beside the present one, which it replaces only if it is shorter.
func (r *Runner) Try(at Cursor, move board.Move) {
	r.addInSolution(Goal{Kind: Trying, Target: at.Target(), Move: move, Limit: questionTime})
}

// tryUnasked tries a move that leaves a proven solution, unless that could hold up other work or displace a person's move.
// The view is of the position before it.
func (r *Runner) tryUnasked(at Cursor, view solution.View, tried analysis.Move) {
	inside := at.InSolution() && at.Ply >= len(at.Solution.Root.Moves) && at.Solution.Objective == record.ForLength
	mayBeShorter := view.State == solution.Proven && !view.BestPossible() && tried.Move != view.Move && (tried.Open() || tried.Wins(at.Winner))
	_, inGame := r.m.Games.OnBoard()
	if r.Busy() || !r.m.judges() || inGame || !inside || !at.WinnerToMove() || !mayBeShorter || slices.ContainsFunc(view.Decisions, review.TakesSides) {
		return
	}
	r.Add(Goal{Kind: Trying, Target: at.Target(), Move: tried.Move, Limit: questionTime, unasked: true})
	position := at.Position()
	r.m.Notices.Offer(fmt.Sprintf("%s gets %s, and replaces %s only if it is shorter.",
		position.NumberedSAN(tried.Move), duration(questionTime), position.NumberedSAN(view.Move)), "Stop", r.stopUnasked)
}

func (r *Runner) stopUnasked() {
	if r.Current != nil && r.Current.unasked {
		r.interrupt(false)
	}
}

// TryLast tries the move that has just been played on the board.
func (r *Runner) TryLast() {
	c := r.m.Nav.Cursor
	if c.Ply == 0 || c.WinnerToMove() {
		r.m.Notices.Say("First play the move for " + c.Winner.Title() + " on the board.")
		return
	}
	r.Try(c.At(c.Ply-1), c.LastMove())
}

// IsTryingLast reports whether that is under way.
func (r *Runner) IsTryingLast() bool {
	return r.Current != nil && r.Current.Kind == Trying && board.SameLine(r.Current.Target.Line.Then(r.Current.Move), r.m.Nav.Cursor.Played())
}

// addInSolution first starts a solution for a goal that lies in none.
func (r *Runner) addInSolution(goal Goal) {
	if c := r.m.Nav.Cursor; c.InSolution() && board.StartsWith(goal.Target.Line, c.Solution.Root) {
		r.Add(goal)
		return
	}
	goal.Target.Solution = ""
	r.m.Solutions.create(goal.Target, func(sol record.Solution) {
		goal.Target.Solution = sol.Name
		r.m.Nav.VisitTarget(goal.Target)
		r.Add(goal)
	})
}
