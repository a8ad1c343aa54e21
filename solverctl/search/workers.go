package search

import (
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/remote"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/job"
)

// A Hub hands tasks to other machines.
type Hub interface {
	Workers() []remote.Worker
	Ask(ctx context.Context, task remote.Task) (remote.Result, error)
	// Suspend gives a person's workers no task for a while.
	Suspend(name string)
}

// A Sharing is how a solver's runs use workers.
type Sharing struct {
	Hub
	// NoSearch leaves all searching to them.
	NoSearch bool
	Log      func(kind job.EventKind, line board.Line, format string, args ...any)
}

const (
	// longestTask is the most patiences that one task gets: over an hour of a core.
	longestTask = 64
	// slowestWorker, in nodes a second, is a tenth of what one thread does. It turns a budget into a time limit.
	slowestWorker = 50_000
)

// awaitsWorkers reports whether there is work that only a worker may do.
func (r *run) awaitsWorkers() bool {
	team := r.Team.Load()
	return team != nil && team.NoSearch && slices.ContainsFunc(r.goals.byUrgency(), func(g *goal) bool { return g.status.isOpen() && g.kind != raising })
}

// countIdle counts the workers for which no task is out, and those of them with an engine for each variant.
func (d *dispatch) countIdle(team *Sharing) (idle int) {
	d.idleEngines = map[board.Variant]int{}
	for _, worker := range team.Workers() {
		if worker.Inherited || worker.Suspended && worker.Task == nil {
			continue
		}
		idle++
		for _, variant := range worker.Engines {
			if worker.Task == nil || worker.Task.Engine {
				d.idleEngines[variant]++
			}
		}
	}
	for _, t := range d.running {
		if t.isRemote() {
			idle--
			d.useEngine(t)
		}
	}
	return idle
}

func (d *dispatch) useEngine(t *task) {
	if t.activity == Consulting {
		d.idleEngines[t.question.Position.Variant()]--
	}
}

// sendTasks posts a task for each idle worker, as far as there are any.
func (d *dispatch) sendTasks(team *Sharing) {
	d.remote, d.widely = true, false
	for idle := d.countIdle(team); idle > 0; {
		switch t := d.next(); {
		case t != nil:
			d.running, idle = append(d.running, t), idle-1
			d.send(team, t)
			d.useEngine(t)
		case d.widely:
			return
		default:
			d.widely = true
		}
	}
}

// send is launch for a worker. The result store has stored the proof, if there is one, before the task reports to the loop.
func (d *dispatch) send(team *Sharing, t *task) {
	d.prepare(t)
	posted, finished := d.taskFor(t), d.finished
	t.Analysts = &job.Analysts{Adviser: d.adviser}
	ctx, cancel := context.WithCancel(d.ctx)
	t.cancel = cancel
	go func() {
		defer cancel()
		result, err := team.Ask(ctx, posted)
		t.answer = enginepool.Answer{Verdict: result.Verdict, Candidates: result.Candidates, Outlook: result.Outlook}
		t.sender, t.saved = result.From, board.Positions(len(result.Strategy))
		if !posted.Engine {
			t.proverNodes = result.Nodes
		} else if result.Analysis != nil {
			t.err = t.reviewAdvice(ctx, RemoteAnalysis(posted, result))
		}
		t.interrupted = err != nil || ctx.Err() != nil
		finished <- t
	}()
}

func (d *dispatch) taskFor(t *task) remote.Task {
	s, q := t.at, &t.question
	posted := remote.Task{Line: t.line, Winner: q.Winner}
	if t.activity == Consulting {
		preset := d.adviser.Preset().Deeper(t.inquiry.Step)
		posted.Engine, posted.Step, posted.Without = true, t.inquiry.Step, t.inquiry.Without
		// Completing a mating line may take the usual effort once more.
		posted.Budget = proof.Nodes(float64(preset.Nodes) * (preset.Extension + 1))
	} else {
		// Workers share no table with the server or with each other, so less than was spent here before would show nothing new.
		switch {
		case s.searchesItself():
			q.Budget = d.Budgets.RequestBudget(s.goal.request.Step)
		case s.goal.isBounded():
			q.Budget = s.Own + d.Budgets.FirstSlice
		default:
			q.Budget = s.Own + d.Budgets.Split
		}
		q.Budget = min(q.Budget, longestTask*d.Budgets.Patience)
		posted.Budget, posted.Moves, posted.Within, posted.Exhaustive, posted.Known = q.Budget, q.Moves, q.Within, q.Exhaustive, d.factsBelow(s)
	}
	posted.Time = time.Minute + time.Duration(posted.Budget/slowestWorker)*time.Second
	if d.Facts.Tables.Stock().Complete(q.Position.Variant()) {
		posted.TablePieces = tablebase.StandardPieces
	}
	return posted
}

// factsBelow gathers the nearest proven wins that a worker's search would otherwise find again: along the lines that are too
// long, those that branch off short enough.
func (d *dispatch) factsBelow(top *step) remote.Facts {
	known, seen := remote.Facts{}, map[board.Key]bool{}
	pending := []*step{{node: new(node), goal: top.goal, position: top.position, depth: top.depth}}
	for ; len(pending) > 0 && len(seen) < remote.MaxFacts; pending = pending[1:] {
		s, key := pending[0], pending[0].position.Key()
		if seen[key] || s.position.Outcome() != board.Ongoing {
			continue
		}
		seen[key] = true
		var moves []board.Move
		win, won := d.WinsOf(key).Best(proof.Proven, 0)
		switch {
		case !s.winnerToMove():
			moves = s.position.Moves()
			d.Fetch(board.KeysOf(board.Successors(&s.position)))
		case won && (!s.goal.isBounded() || win.Plies <= s.within()):
			known[key] = proof.Win{Move: win.Move, Plies: win.Plies, DTZ: win.DTZ}
		case won:
			moves = []board.Move{win.Move}
		case s.depth == top.depth && top.canTry(top.Move):
			moves = []board.Move{top.Move}
		}
		for _, move := range moves {
			pending = append(pending, &step{goal: s.goal, position: s.position.After(move), depth: s.depth + 1})
		}
	}
	return known
}

// reviewAdvice replays a lent engine's lines, and treats them as the server's own engine's from there on.
func (t *task) reviewAdvice(ctx context.Context, analysis db.Analysis) (err error) {
	if t.advice, err = t.Adviser.Review(deadline.Lasting(ctx), t.inquiry, analysis); err != nil {
		return err
	}
	if t.advice.Claim != nil && t.level == Upper {
		// The gate's short searches are a part of the check, so even a server that does no search runs them.
		if t.Prover, err = t.Runners.Prover(); err != nil {
			return err
		}
	}
	return t.applyAdvice(ctx)
}

// RemoteAnalysis names its sender, so that it never passes for the work of the server's own engine.
func RemoteAnalysis(task remote.Task, result remote.Result) db.Analysis {
	analysis := *result.Analysis
	analysis.Engine += advice.LentBy + result.From
	analysis.Without, analysis.Nodes, analysis.Effort = task.Without, int64(result.Nodes), int64(min(result.Nodes, task.Budget))
	return analysis
}
