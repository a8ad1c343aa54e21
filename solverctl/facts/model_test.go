package facts_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

var modelSeeds = flag.Uint64("model-seeds", 8, "the number of random histories in TestModel")

// A model drives one file through random steps, and holds what it says to exhaustive search.
type model struct {
	*workbenchtest.Bench
	random    *rand.Rand
	oracle    workbenchtest.Oracle
	root      solution.Target
	decisions []record.Decision
	undone    map[record.DecisionID]bool
	// heard holds the positions of friends' claims, which an import turns into assumptions.
	heard map[board.Key]bool
}

func TestModel(t *testing.T) {
	for seed := range *modelSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &model{Bench: workbenchtest.NewBenchWith(t, job.Options{Threads: 1 + int(seed%2)}), random: rand.New(rand.NewPCG(seed, 1)),
				oracle: workbenchtest.Oracle{}, undone: map[record.DecisionID]bool{}, heard: map[board.Key]bool{}}
			m.chooseRoot()
			steps := []func(solution.Target){m.solveBriefly, m.solveBriefly, m.shorten, m.shortenBriefly, m.override, m.override,
				m.skip, m.claim, m.undoOne, m.importFriends, m.cleanUp, func(solution.Target) { m.Restart() }}
			for range 24 {
				target := m.somewhere()
				steps[m.random.IntN(len(steps))](target)
				m.check(target)
				m.check(m.root)
			}
			m.finish()
		})
	}
}

// chooseRoot finds a win that is not over at once, half the time with the clock about to matter.
func (m *model) chooseRoot() {
	roles := []board.Role{board.Pawn, board.Knight, board.Bishop, board.Rook, board.Rook, board.King}
	for {
		position := workbenchtest.RandomEnding(m.random, 2+m.random.IntN(3), roles)
		if m.random.IntN(2) == 0 {
			position = position.WithClock(board.Plies(88 + m.random.IntN(9)))
		}
		m.root = solution.Target{Line: board.Line{Start: position}, Winner: position.Turn()}
		if plies, won := m.oracle.ShortestWin(position, m.root.Winner, workbenchtest.ModelHorizon); won && plies == workbenchtest.ModelHorizon {
			_, err := m.Solutions.Create(context.Background(), m.root)
			workbenchtest.Must(m.T, err)
			return
		}
	}
}

// somewhere walks a few plies from the root, mostly along the solution.
func (m *model) somewhere() solution.Target {
	target := m.root
	for range m.random.IntN(5) {
		view, err := m.Solutions.Look(context.Background(), target)
		workbenchtest.Must(m.T, err)
		if len(view.Rows) == 0 {
			break
		}
		move := view.Move
		if move == board.NoMove || m.random.IntN(4) == 0 {
			move = view.Rows[m.random.IntN(len(view.Rows))].Move
		}
		target = target.Then(move)
	}
	return target
}

func (m *model) randomMove(target solution.Target) (board.Move, bool) {
	position := target.Line.End()
	if position.Turn() != target.Winner || position.Outcome() != board.Ongoing {
		return board.NoMove, false
	}
	moves := position.Moves()
	return moves[m.random.IntN(len(moves))], true
}

// briefly stops a run at an arbitrary moment, since a drawn position may never be settled.
func (m *model) briefly() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(m.random.IntN(40))*time.Millisecond)
	m.T.Cleanup(cancel)
	return ctx
}

func (m *model) solveBriefly(target solution.Target) {
	_, err := m.Solver.Solve(m.briefly(), target, workbenchtest.Hasty)
	workbenchtest.Must(m.T, err)
}

func (m *model) shortenBriefly(target solution.Target) {
	_, err := m.Shortener.Shorten(m.briefly(), target, shorten.Options{})
	workbenchtest.Must(m.T, err)
}

// importFriends takes in what another file has found out and decided, false claims included, as a database or as a certificate.
func (m *model) importFriends(target solution.Target) {
	friend := &model{Bench: workbenchtest.NewBenchWith(m.T, job.Options{Threads: 1}), random: m.random}
	friend.solveBriefly(target)
	friend.claim(target)
	m.heard[new(target.Line.End()).Key()] = true
	if friend.View(target).State == solution.Proven && m.random.IntN(2) == 0 {
		m.Take(workbenchtest.SavedAs(m.T, "friend.txt", workbenchtest.CertificateText(m.T, friend.Certificate(target))), importer.Options{})
		return
	}
	friend.override(target)
	m.Take(friend.Facts.DB.Path(), importer.Options{TakeDecisions: true})
	m.decisions = append(m.decisions, friend.decisions...)
}

func (m *model) cleanUp(solution.Target) {
	before := m.View(m.root)
	_, err := m.Facts.CleanUp(context.Background(), false, nil)
	workbenchtest.Must(m.T, err)
	if after := m.View(m.root); after.State != before.State || after.Plies != before.Plies {
		m.T.Fatalf("cleaning up turned %+v into %+v", before.Result, after.Result)
	}
}

func (m *model) shorten(target solution.Target) {
	within := 1 + board.Plies(m.random.IntN(8))
	if view := m.View(target); view.State == solution.Proven && view.Plies > 2 {
		within = view.Plies - 2
	}
	m.AskProver(target, enginepool.Question{Within: within, Exhaustive: true, Budget: 5000})
}

func (m *model) override(target solution.Target) {
	if move, ok := m.randomMove(target); ok {
		m.decisions = append(m.decisions, m.Decide(target, review.Ruling{Action: record.Override, Move: move}))
		m.AskProver(target.Then(move), enginepool.Question{Budget: 5000})
	}
}

func (m *model) skip(target solution.Target) {
	decision, err := m.Review.Decide(context.Background(), target, review.Ruling{Action: record.Skip, Plies: board.Plies(2 + m.random.IntN(20))})
	if !errors.Is(err, review.ErrBadDecision) {
		workbenchtest.Must(m.T, err)
		m.decisions = append(m.decisions, decision)
	}
}

// claim plants a claim that is most likely false.
func (m *model) claim(target solution.Target) {
	if move, ok := m.randomMove(target); ok {
		m.PlantClaim(target, move, board.Plies(2+2*m.random.IntN(4)))
	}
}

func (m *model) undoOne(solution.Target) {
	if len(m.decisions) == 0 {
		return
	}
	if decision := m.decisions[m.random.IntN(len(m.decisions))]; !m.undone[decision.ID] {
		m.Undo(decision)
		m.undone[decision.ID] = true
	}
}

func (m *model) check(target solution.Target) {
	m.T.Helper()
	position := target.Line.End()
	var quick board.Plies
	var quickIsExact bool
	workbenchtest.Must(m.T, m.Solutions.Within(context.Background(), target, func(s *solution.Scope) error {
		quick, quickIsExact = s.ExactLength(&position)
		return nil
	}))
	view := m.View(target)
	shortest, won := m.oracle.ShortestWin(position, target.Winner, workbenchtest.ModelHorizon)
	if won && (view.State == solution.Refuted || view.AtLeast > shortest) {
		m.T.Fatalf("%s wins in %d, but is %+v", workbenchtest.Describe(target), shortest, view.Result)
	}
	if view.State != solution.Proven {
		return
	}
	if view.Plies <= workbenchtest.ModelHorizon && (!won || view.Plies < shortest) {
		m.T.Fatalf("%s has no win in %d", workbenchtest.Describe(target), view.Plies)
	}
	proof := m.Certificate(target)
	if proof.Plies != view.Plies || quickIsExact && quick != proof.Plies || view.PositionsExact && view.Positions != proof.Positions {
		m.T.Fatalf("%s: %+v, or %d without a walk, but the certificate is %+v", workbenchtest.Describe(target), view.Result, quick, proof)
	}
}

// finish undoes every decision, after which the root must be provable and nothing may be left assumed,
// except on a friend's word.
func (m *model) finish() {
	stored, err := m.Review.Decisions(context.Background())
	workbenchtest.Must(m.T, err)
	for _, decision := range m.decisions {
		i := slices.IndexFunc(stored, func(d record.Decision) bool { return d.ID == decision.ID })
		if i < 0 || stored[i].Undone != m.undone[decision.ID] {
			m.T.Fatalf("lost %+v", decision)
		}
		if !stored[i].Undone {
			m.Undo(decision)
		}
	}
	m.Change(func(l *facts.Ledger) {
		friendsWords, derived := 0, 0
		l.Tx.Facts().EachFact(func(key board.Key, ws []proof.Win) {
			for _, win := range ws {
				switch {
				case win.Trust != proof.Assumed:
				case !facts.IsUnprovenLeaf(win):
					derived++
				case m.heard[key] && !facts.IsSkip(win):
					friendsWords++
				default:
					m.T.Errorf("%s still has %+v", new(key.Position()).FEN(), ws)
				}
			}
		})
		if derived > 0 && friendsWords == 0 {
			m.T.Errorf("%d assumed wins rest on nothing", derived)
		}
	})
	m.Prove(m.root, search.SolveOptions{Budgets: job.BudgetsFor(1 << 14)})
	m.check(m.root)
}
