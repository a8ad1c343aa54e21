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

// Workers share no table with the server or with each other. So they do not take the loop's slices, from the root down:
// each gets a whole position at the edge of the tree, with the budget after which it is split.

const (
	// longestTask is the most patiences that one task gets: over an hour of a core.
	longestTask = 64
	// slowestWorker, in nodes a second, is a tenth of what one thread does. It turns a budget into a time limit.
	slowestWorker = 50_000
)

// A dispatcher is the half of a run that hands searches out, and takes in what workers say.
type dispatcher struct {
	*run
	// unconfirmed are what workers have said of nodes and could not show.
	unconfirmed []*unconfirmed
}

// startWork gives out the most urgent searches: to the workers if there are any, and to the idle threads.
func (r *dispatcher) startWork(ctx context.Context) error {
	team := r.Team.Load()
	if team == nil {
		return r.startSearches(ctx)
	}
	if err := r.dropSettled(ctx, team); err != nil || !r.hasOpenGoal() {
		return err
	}
	if err := r.sendTasks(ctx, team); err != nil || team.NoSearch {
		return err
	}
	if err := r.confirmRefutations(ctx); err != nil {
		return err
	}
	return r.startSearches(ctx)
}

func (r *dispatcher) hasOpenGoal() bool {
	return slices.ContainsFunc(r.goals, func(g *goal) bool { return g.root.status == statusOpen })
}

// awaitsWorkers reports whether there is work that only a worker may do.
func (r *dispatcher) awaitsWorkers() bool {
	team := r.Team.Load()
	return team != nil && team.NoSearch && r.hasOpenGoal()
}

// hasIdleWorkers is also true for a run whose team has gone and left it with nothing running.
func (r *dispatcher) hasIdleWorkers() bool {
	team := r.Team.Load()
	return team != nil && r.idleWorkers(team).any > 0 || team == nil && len(r.running) == 0
}

// isRemote reports whether a worker does the search, which then takes none of the server's threads.
func (s *search) isRemote() bool { return s.threads == 0 }

// idleWorkers counts the workers for which no task is out, and those of them with an engine for each variant.
type idleWorkers struct {
	any     int
	engines map[board.Variant]int
}

func (r *dispatcher) idleWorkers(team *Sharing) idleWorkers {
	idle := idleWorkers{engines: map[board.Variant]int{}}
	for _, worker := range team.Workers() {
		if worker.Inherited || worker.Suspended && worker.Task == nil {
			continue
		}
		idle.any++
		for _, variant := range worker.Engines {
			if worker.Task == nil || worker.Task.Engine {
				idle.engines[variant]++
			}
		}
	}
	for _, s := range r.running {
		if s.isRemote() {
			idle.take(s)
		}
	}
	return idle
}

func (h *idleWorkers) take(s *search) {
	h.any--
	if s.activity == Consulting {
		h.engines[s.position.Variant()]--
	}
}

// sendTasks posts a task for each idle worker, as far as there are any.
func (r *dispatcher) sendTasks(ctx context.Context, team *Sharing) error {
	idle := r.idleWorkers(team)
	if idle.any <= 0 {
		return nil
	}
	adviser, err := r.Runners.Adviser()
	if err != nil {
		return err
	}
	resting := r.restingNodes()
	send := func(n *node, task activity, due bool) {
		if due && idle.any > 0 && !r.isRunning(n, task) {
			s := r.newSearch(n, task)
			r.running = append(r.running, s)
			idle.take(s)
			r.send(ctx, team, s, adviser)
		}
	}
	sendDue := func(n *node) {
		spent, due := n.adviceDue()
		send(n, Consulting, due && spent >= adviser.Preset().ProverNodes && idle.engines[n.position.Variant()] > 0)
		weighsMoves := n.mayChoose() && float64(n.work.Own) < job.LoopLeads*float64(n.work.Effort)
		send(n, Proving, !resting[n] && (!n.expanded || weighsMoves || n.searchesItself()))
	}
	for again := true; again; again = idle.any > 0 && r.retryParked() {
		r.visitByUrgency(&idle, sendDue)
	}
	// Workers that would idle weigh the moves of a split position again, with more effort than the last time.
	r.visitByUrgency(&idle, func(n *node) { send(n, Proving, !resting[n] && n.mayChoose()) })
	return nil
}

// visitByUrgency goes through the nodes that want work, in planBelow's order, until no worker is idle.
func (r *dispatcher) visitByUrgency(idle *idleWorkers, visit func(*node)) {
	var descend func(*node)
	descend = func(n *node) {
		if idle.any <= 0 || n.status != statusOpen || n.parked || n.waiting || n.transposition != nil {
			return
		}
		visit(n)
		for _, defence := range n.defencesByUrgency() {
			descend(defence)
		}
	}
	for _, g := range r.goals {
		descend(g.root)
	}
}

// send is launch for a worker. The result store has stored the proof, if there is one, before the search reports to the loop.
func (r *dispatcher) send(ctx context.Context, team *Sharing, s *search, adviser *advice.Adviser) {
	task := r.taskFor(s, adviser)
	// Weighing an engine's move against the guide's takes the server's own engine.
	s.guide = nil
	ctx, s.cancel = context.WithCancel(ctx)
	go func() {
		defer s.cancel()
		result, err := team.Ask(ctx, task)
		s.answer = enginepool.Answer{Verdict: result.Verdict, Candidates: result.Candidates}
		s.sender, s.saved = result.From, board.Positions(len(result.Strategy))
		if !task.Engine {
			s.proverNodes = result.Nodes
		} else if result.Analysis != nil {
			s.err = s.reviewAdvice(ctx, adviser, RemoteAnalysis(task, result))
		}
		s.interrupted = err != nil || ctx.Err() != nil
		r.finished <- s
	}()
}

func (r *dispatcher) taskFor(s *search, adviser *advice.Adviser) remote.Task {
	n, task := s.node, remote.Task{Line: s.line, Winner: s.winner}
	if s.activity == Consulting {
		preset := adviser.Preset().Deeper(s.question.Step)
		task.Engine, task.Step, task.Without = true, s.question.Step, s.question.Without
		// Completing a mating line may take the usual effort once more.
		task.Budget = proof.Nodes(float64(preset.Nodes) * (preset.Extension + 1))
		s.budget = r.budgets.Gate
	} else {
		// The worker starts afresh, so less than was spent here before would show nothing new.
		s.budget = min(n.work.Own+r.budgets.Split, longestTask*r.budgets.Patience)
		if n.searchesItself() {
			s.budget = r.budgets.RequestBudget(n.goal.request.Step)
		}
		task.Budget, task.Moves, task.Exhaustive = s.budget, s.moves, s.exhaustive
	}
	task.Time = time.Minute + time.Duration(task.Budget/slowestWorker)*time.Second
	if r.Facts.Tables.Stock().Complete(task.Line.Start.Variant()) {
		task.TablePieces = tablebase.StandardPieces
	}
	return task
}

// reviewAdvice replays a lent engine's lines, and treats them as the server's own engine's from there on.
func (s *search) reviewAdvice(ctx context.Context, adviser *advice.Adviser, analysis db.Analysis) (err error) {
	if s.advice, err = adviser.Review(deadline.Lasting(ctx), s.question, analysis); err != nil {
		return err
	}
	if s.advice.Claim != nil && s.level == Upper {
		// The gate's short searches are a part of the check, so even a server that does no search runs them.
		s.Analysts = &job.Analysts{Adviser: adviser}
		if s.Prover, err = s.Runners.Prover(); err != nil {
			return err
		}
	}
	return s.applyAdvice(ctx)
}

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

// RemoteAnalysis names its sender, so that it never passes for the work of the server's own engine.
func RemoteAnalysis(task remote.Task, result remote.Result) db.Analysis {
	analysis := *result.Analysis
	analysis.Engine += advice.LentBy + result.From
	analysis.Without, analysis.Nodes, analysis.Effort = task.Without, int64(result.Nodes), int64(min(result.Nodes, task.Budget))
	return analysis
}
