package solverctl

import (
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/remote"
	"lastpiece/solverctl/advice"
)

// Workers share no table with the server or with each other. So they do not take the loop's slices, from the root down:
// each gets a whole position at the edge of the tree, with the budget after which it is split.

const (
	// longestErrand is the most patiences that one task gets: over an hour of a core.
	longestErrand = 64
	// slowestWorker, in nodes a second, is a tenth of what one thread does. It turns a budget into a time limit.
	slowestWorker = 50_000
)

// startWork gives out the most urgent searches: to the workers if there are any, and to the idle threads.
func (r *run) startWork(ctx context.Context) error {
	team := r.team.Load()
	if team == nil {
		return r.startSearches(ctx)
	}
	if err := r.sortRumours(ctx, team); err != nil || !r.hasOpenGoal() {
		return err
	}
	if err := r.sendErrands(ctx, team); err != nil || team.options.NoSearch {
		return err
	}
	if err := r.checkRumours(ctx); err != nil {
		return err
	}
	return r.startSearches(ctx)
}

func (r *run) hasOpenGoal() bool {
	return slices.ContainsFunc(r.goals, func(g *goal) bool { return g.root.status == statusOpen })
}

// awaitsWorkers reports whether there is work that only a worker may do.
func (r *run) awaitsWorkers() bool {
	team := r.team.Load()
	return team != nil && team.options.NoSearch && r.hasOpenGoal()
}

// hasIdleWorkers is also true for a run whose team has gone and left it with nothing running.
func (r *run) hasIdleWorkers() bool {
	team := r.team.Load()
	return team != nil && r.idleHands(team).any > 0 || team == nil && len(r.running) == 0
}

// isLent reports whether a worker does the search, which then takes none of the server's threads.
func (s *search) isLent() bool { return s.threads == 0 }

// hands counts the workers for which no task is out, and those of them with an engine for each variant.
type hands struct {
	any     int
	engines map[board.Variant]int
}

func (r *run) idleHands(team *Team) hands {
	idle := hands{engines: map[board.Variant]int{}}
	for _, worker := range team.hub.Workers() {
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
		if s.isLent() {
			idle.take(s)
		}
	}
	return idle
}

func (h *hands) take(s *search) {
	if h.any--; s.task == consulting {
		h.engines[s.position.Variant()]--
	}
}

// sendErrands posts a task for each idle worker, as far as there are any.
func (r *run) sendErrands(ctx context.Context, team *Team) error {
	idle := r.idleHands(team)
	if idle.any <= 0 {
		return nil
	}
	adviser, err := r.sharedAdviser()
	if err != nil {
		return err
	}
	resting := r.restingNodes()
	send := func(n *node, task task, due bool) {
		if due && idle.any > 0 && !r.isRunning(n, task) {
			s := r.newSearch(n, task)
			r.running = append(r.running, s)
			idle.take(s)
			r.lend(ctx, team, s, adviser)
		}
	}
	sendDue := func(n *node) {
		spent, due := n.adviceDue()
		send(n, consulting, due && spent >= adviser.Preset().ProverNodes && idle.engines[n.position.Variant()] > 0)
		weighsMoves := n.mayChoose() && float64(n.work.Own) < loopLeads*float64(n.work.Effort)
		send(n, proving, !resting[n] && (!n.expanded || weighsMoves || n.searchesItself()))
	}
	for again := true; again; again = idle.any > 0 && r.retryParked() {
		r.visitByUrgency(&idle, sendDue)
	}
	// Workers that would idle weigh the moves of a split position again, with more effort than the last time.
	r.visitByUrgency(&idle, func(n *node) { send(n, proving, !resting[n] && n.mayChoose()) })
	return nil
}

func (n *node) mayChoose() bool { return n.hasChoice() && !n.chosenByPerson }

// visitByUrgency goes through the nodes that want work, in planBelow's order, until no worker is idle.
func (r *run) visitByUrgency(idle *hands, visit func(*node)) {
	var descend func(*node)
	descend = func(n *node) {
		if idle.any <= 0 || n.status != statusOpen || n.parked || n.waiting || n.twin != nil {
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

// lend is launch for a worker. The office has stored the proof, if there is one, before the search reports to the loop.
func (r *run) lend(ctx context.Context, team *Team, s *search, adviser *advice.Adviser) {
	errand := r.errandFor(s, adviser)
	// Weighing an engine's move against the guide's takes the server's own engine.
	s.guide = nil
	ctx, s.cancel = context.WithCancel(ctx)
	go func() {
		defer s.cancel()
		result, err := team.hub.Ask(ctx, errand)
		s.answer = enginepool.Answer{Verdict: result.Verdict, Candidates: result.Candidates}
		s.sender, s.saved = result.From, board.Positions(len(result.Strategy))
		if !errand.Engine {
			s.proverNodes = result.Nodes
		} else if result.Analysis != nil {
			s.err = s.reviewAdvice(ctx, adviser, lentAnalysis(errand, result))
		}
		s.interrupted = err != nil || ctx.Err() != nil
		r.finished <- s
	}()
}

func (r *run) errandFor(s *search, adviser *advice.Adviser) remote.Task {
	n, errand := s.node, remote.Task{Line: s.line, Winner: s.winner}
	if s.task == consulting {
		preset := adviser.Preset().Deeper(s.question.Step)
		errand.Engine, errand.Step, errand.Without = true, s.question.Step, s.question.Without
		// Completing a mating line may take the usual effort once more.
		errand.Budget = enginepool.Nodes(float64(preset.Nodes) * (preset.Extension + 1))
		s.budget = enginepool.Nodes(r.pace.gate)
	} else {
		// The worker starts afresh, so less than was spent here before would show nothing new.
		s.budget = enginepool.Nodes(min(n.work.Own+r.pace.split, longestErrand*r.pace.patience))
		if n.searchesItself() {
			s.budget = enginepool.Nodes(r.pace.requestBudget(n.goal.request.Step))
		}
		errand.Budget, errand.Moves, errand.Exhaustive = s.budget, s.moves, s.exhaustive
	}
	errand.Time = time.Minute + time.Duration(errand.Budget/slowestWorker)*time.Second
	if r.tables.complete() {
		errand.TablePieces = StandardTablePieces
	}
	return errand
}

// reviewAdvice replays a lent engine's lines, and treats them as the server's own engine's from there on.
func (s *search) reviewAdvice(ctx context.Context, adviser *advice.Adviser, analysis db.Analysis) (err error) {
	if s.advice, err = adviser.Review(lasting(ctx), s.question, analysis); err != nil {
		return err
	}
	if s.advice.Claim != nil && s.level == Upper {
		// The gate's short searches are a part of the check, so even a server that does no search runs them.
		s.analysts = &analysts{adviser: adviser}
		if s.prover, err = s.sharedProver(); err != nil {
			return err
		}
	}
	return s.heedAdvice(ctx)
}
