package solverctl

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
	"lastpiece/db"
	"lastpiece/enginepool"
)

var modelSeeds = flag.Uint64("model-seeds", 8, "the number of random histories in TestModel")

// modelHorizon is as deep as the oracle can look in a few milliseconds.
const modelHorizon board.Plies = 6

// A model drives one file through random steps, and holds what it says to exhaustive search.
type model struct {
	*bench
	random    *rand.Rand
	oracle    oracle
	root      Target
	decisions []Decision
	undone    map[DecisionID]bool
	// heard holds the positions of friends' claims, which an import turns into assumptions.
	heard map[board.Key]bool
}

func TestModel(t *testing.T) {
	for seed := range *modelSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &model{bench: newBenchWith(t, Options{Threads: 1 + int(seed%2)}), random: rand.New(rand.NewPCG(seed, 1)),
				oracle: oracle{}, undone: map[DecisionID]bool{}, heard: map[board.Key]bool{}}
			m.chooseRoot()
			steps := []func(Target){m.solveBriefly, m.solveBriefly, m.shorten, m.shortenBriefly, m.override, m.override,
				m.skip, m.claim, m.undoOne, m.importFriends, m.cleanUp, func(Target) { m.restart() }}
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
		position := randomEnding(m.random, 2+m.random.IntN(3), roles)
		if m.random.IntN(2) == 0 {
			position = position.WithClock(board.Plies(88 + m.random.IntN(9)))
		}
		m.root = Target{Line: board.Line{Start: position}, Winner: position.Turn()}
		if plies, won := m.oracle.shortestWin(position, m.root.Winner, modelHorizon); won && plies == modelHorizon {
			_, err := m.CreateSolution(context.Background(), m.root)
			must(m.t, err)
			return
		}
	}
}

// somewhere walks a few plies from the root, mostly along the solution.
func (m *model) somewhere() Target {
	target := m.root
	for range m.random.IntN(5) {
		view, err := m.Look(context.Background(), target)
		must(m.t, err)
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

func (m *model) randomMove(target Target) (board.Move, bool) {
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
	m.t.Cleanup(cancel)
	return ctx
}

func (m *model) solveBriefly(target Target) {
	_, err := m.Solve(m.briefly(), target, hasty)
	must(m.t, err)
}

func (m *model) shortenBriefly(target Target) {
	_, err := m.Shorten(m.briefly(), target, ShortenOptions{})
	must(m.t, err)
}

// importFriends takes in what another file has found out and decided, false claims included, as a database or as a certificate.
func (m *model) importFriends(target Target) {
	friend := &model{bench: newBenchWith(m.t, Options{Threads: 1}), random: m.random}
	friend.solveBriefly(target)
	friend.claim(target)
	m.heard[new(target.Line.End()).Key()] = true
	if friend.view(target).State == Proven && m.random.IntN(2) == 0 {
		m.take(savedAs(m.t, "friend.txt", certificateText(m.t, friend.certificate(target))), ImportOptions{})
		return
	}
	friend.override(target)
	m.take(friend.store.Path(), ImportOptions{TakeDecisions: true})
	m.decisions = append(m.decisions, friend.decisions...)
}

func (m *model) cleanUp(Target) {
	before := m.view(m.root)
	_, err := m.CleanUp(context.Background(), false)
	must(m.t, err)
	if after := m.view(m.root); after.State != before.State || after.Plies != before.Plies {
		m.t.Fatalf("cleaning up turned %+v into %+v", before.Result, after.Result)
	}
}

func (m *model) shorten(target Target) {
	within := 1 + board.Plies(m.random.IntN(8))
	if view := m.view(target); view.State == Proven && view.Plies > 2 {
		within = view.Plies - 2
	}
	m.askProver(target, enginepool.Question{Within: within, Exhaustive: true, Budget: 5000})
}

func (m *model) override(target Target) {
	if move, ok := m.randomMove(target); ok {
		m.decisions = append(m.decisions, m.decide(target, Ruling{Action: Override, Move: move}))
		m.askProver(target.Then(move), enginepool.Question{Budget: 5000})
	}
}

func (m *model) skip(target Target) {
	decision, err := m.Decide(context.Background(), target, Ruling{Action: Skip, Plies: board.Plies(2 + m.random.IntN(20))})
	if !errors.Is(err, ErrBadDecision) {
		must(m.t, err)
		m.decisions = append(m.decisions, decision)
	}
}

// claim plants a claim that is most likely false.
func (m *model) claim(target Target) {
	if move, ok := m.randomMove(target); ok {
		m.plantClaim(target, move, board.Plies(2+2*m.random.IntN(4)))
	}
}

func (m *model) undoOne(Target) {
	if len(m.decisions) == 0 {
		return
	}
	if decision := m.decisions[m.random.IntN(len(m.decisions))]; !m.undone[decision.ID] {
		m.undo(decision)
		m.undone[decision.ID] = true
	}
}

func (m *model) check(target Target) {
	m.t.Helper()
	position := target.Line.End()
	var quick board.Plies
	var quickIsExact bool
	must(m.t, m.within(context.Background(), target, func(s *scope) error {
		quick, quickIsExact = s.exactLength(&position)
		return nil
	}))
	view := m.view(target)
	shortest, won := m.oracle.shortestWin(position, target.Winner, modelHorizon)
	if won && (view.State == Refuted || view.AtLeast > shortest) {
		m.t.Fatalf("%s wins in %d, but is %+v", describe(target), shortest, view.Result)
	}
	if view.State != Proven {
		return
	}
	if view.Plies <= modelHorizon && (!won || view.Plies < shortest) {
		m.t.Fatalf("%s has no win in %d", describe(target), view.Plies)
	}
	proof := m.certificate(target)
	if proof.Plies != view.Plies || quickIsExact && quick != proof.Plies || view.PositionsExact && view.Positions != proof.Positions {
		m.t.Fatalf("%s: %+v, or %d without a walk, but the certificate is %+v", describe(target), view.Result, quick, proof)
	}
}

// finish undoes every decision, after which the root must be provable and nothing may be left assumed,
// except on a friend's word.
func (m *model) finish() {
	stored, err := m.Decisions(context.Background())
	must(m.t, err)
	for _, decision := range m.decisions {
		i := slices.IndexFunc(stored, func(d Decision) bool { return d.ID == decision.ID })
		if i < 0 || stored[i].Undone != m.undone[decision.ID] {
			m.t.Fatalf("lost %+v", decision)
		}
		if !stored[i].Undone {
			m.undo(decision)
		}
	}
	m.change(func(l *ledger) {
		friendsWords, derived := 0, 0
		l.tx.EachFact(func(key board.Key, ws []db.Win) {
			for _, win := range ws {
				switch {
				case win.Trust != db.Assumed:
				case !isHearsay(win):
					derived++
				case m.heard[key] && !isSkip(win):
					friendsWords++
				default:
					m.t.Errorf("%s still has %+v", new(key.Position()).FEN(), ws)
				}
			}
		})
		if derived > 0 && friendsWords == 0 {
			m.t.Errorf("%d assumed wins rest on nothing", derived)
		}
	})
	m.prove(m.root, SolveOptions{Patience: 1 << 14})
	m.check(m.root)
}

func (b *bench) plantClaim(target Target, move board.Move, plies board.Plies) {
	position := target.Line.End()
	b.change(func(l *ledger) {
		l.addHearsay(position.Key(), db.Win{Move: move, Plies: plies, Quiet: plies, Haste: plies, Trust: db.Claimed, Gate: db.MateLineGate}, "a test")
		l.backUpLine(target.Line, target.Winner)
	})
}
