package search

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/internal/fixture"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

func guideOf(t *testing.T, line board.Line, text string) *guide.Set {
	path := filepath.Join(t.TempDir(), "guide.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	guides, err := guide.OpenSet(t.Context(), []string{path}, nil, solution.Target{Line: line, Winner: board.White}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return guides
}

// guidedDescent has a guide with a hundred lines in 1.e3 c6, one in 1.e3 d5, and none in the other replies.
func guidedDescent(t *testing.T, moves string) (*descent, *step) {
	line := fixture.Line(t, board.Antichess, "", moves)
	guides := guideOf(t, line, strings.Repeat("e2e3 c7c6 f1b5\n", 100)+"e2e3 d7d5 e3e4\n")
	r := &run{guides: guides, tree: newTree(), Plan: Plan{SolveOptions: SolveOptions{Budgets: job.BudgetsFor(0)}}}
	return &descent{run: r, Ledger: &facts.Ledger{}}, &step{node: new(node), goal: &goal{kind: solving, line: line, winner: board.White}, position: line.End()}
}

func TestAGuidesDefencesGetTurnsInProportionToTheirSizes(t *testing.T) {
	for efforts, want := range map[[3]proof.Nodes][]string{
		{0, 0, 0}:                 {"c6", "d5", "a6"},
		{10_000, 1000, 1000}:      {"c6", "d5", "a6"},
		{1_000_000, 10_000, 1000}: {"a6", "d5", "c6"},
	} {
		d, s := guidedDescent(t, "e3")
		var defences []*step
		for i, name := range slices.Backward([]string{"c6", "d5", "a6"}) {
			move, _ := s.position.ParseMove(name)
			s.Option(move).Effort, defences = efforts[i], append(defences, s.then(move))
		}
		d.sortDefences(s, defences, false)
		for i, defence := range defences {
			if got := s.position.SAN(defence.move); got != want[i] {
				t.Errorf("after %v nodes, turn %d is that of %s, want %s", efforts, i, got, want[i])
			}
		}
	}
}

func TestRivalsOfALargeGuidedWinSoonLookDear(t *testing.T) {
	priceAfter := func(moves string, failed proof.Nodes) proof.Nodes {
		d, s := guidedDescent(t, moves)
		d.askGuide(s)
		s.Effort = failed
		return s.ownPrice()
	}
	const little, much = 1 << 16, 1 << 30
	if large, unguided := priceAfter("e3 c6", little), priceAfter("e3 h5", little); large != 10*little || unguided != little {
		t.Errorf("the price is %d beside a hundred lines, and %d beside none", large, unguided)
	}
	if untried, tried := priceAfter("e3 c6", 0), priceAfter("e3 c6", much); untried != 0 || tried != much {
		t.Errorf("the price is %d at first, and %d after %d nodes", untried, tried, much)
	}
}

func TestAnExportedGuidesLinesStandForLessWork(t *testing.T) {
	d, s := guidedDescent(t, "e3 c6")
	plain := d.guidedCostOf(s.line(), board.White)
	d.guides = guideOf(t, s.line(), "# lastpiece guide 1\n# winner white\n"+strings.Repeat("e2e3 c7c6 f1b5 # 116\n", 100))
	if exported := d.guidedCostOf(s.line(), board.White); exported == 0 || plain != 4*exported {
		t.Errorf("a hundred lines stand for %d nodes, and for %d if exported", plain, exported)
	}
}

func TestALongWinWithNoRivalLeftCostsWhatItsDefencesDo(t *testing.T) {
	const failed, below = 1 << 10, 1 << 30
	_, s := guidedDescent(t, "e3 c6")
	moves := s.position.Moves()
	s.lead, s.Effort = lead{move: moves[0], kind: longWin, tooLong: true}, failed
	s.Option(moves[0]).Estimate = below
	for i, rival := range moves[1:] {
		if price := s.rating().Estimate; price != failed {
			t.Fatalf("with %d rivals out, the price is %d", i, price)
		}
		if i%2 == 0 {
			s.fail(rival, refuted)
		} else {
			s.Option(rival).Proof = unreachable
		}
	}
	if price := s.rating().Estimate; price != below {
		t.Errorf("with all rivals out, the price is %d", price)
	}
}

func TestALongWinThatHasResistedLooksDearerThanAnOpenPosition(t *testing.T) {
	// The prover's numbers stop growing at about this.
	const open = 500_000
	numberAt := func(failed proof.Nodes) proof.Number {
		_, s := guidedDescent(t, "e3 c6")
		move := s.position.Moves()[0]
		s.lead, s.Effort, s.least = lead{move: move, kind: longWin, tooLong: true}, failed, 1<<13
		s.Option(move).Estimate = 1 << 40
		return s.rating().Proof
	}
	if fresh, stubborn := numberAt(0), numberAt(1<<29); fresh > open/1000 || stubborn < open {
		t.Errorf("its number is %g at first, and %g in the end", fresh, stubborn)
	}
}

func TestTheMoveInHandHasHadTheMostWorkUnlessItIsFarBehind(t *testing.T) {
	for number, want := range map[proof.Number]int{110: 1, 1000: 0} {
		_, s := guidedDescent(t, "e3 c6")
		moves := s.position.Moves()
		s.Options = []db.Option{
			{Move: moves[0], Effort: 10, Rating: db.Rating{Proof: 100, Disproof: 1}},
			{Move: moves[1], Inherited: 1000, Rating: db.Rating{Proof: number, Disproof: 1}},
		}
		if got := s.favourite(); got != moves[want] {
			t.Errorf("at a proof number of %g: %s, want %s", number, got, moves[want])
		}
	}
}

func TestTheWorkLeftIsAtLeastWhatFailedMovesHaveHad(t *testing.T) {
	const spent, hoped = 1 << 24, 1000
	for onBest, want := range map[proof.Nodes]proof.Nodes{spent / 4: 3 * spent / 4, spent: hoped} {
		_, s := guidedDescent(t, "e3 h5")
		// Some defence to some move has only just closed.
		s.Effort, s.Advanced = spent, spent
		best := s.Option(s.position.Moves()[0])
		best.Effort, best.Rating = onBest, db.Rating{Proof: 1, Disproof: 1, Estimate: hoped}
		if left := s.rating().Estimate; left != want {
			t.Errorf("with %d nodes on the best move, %d are left, want %d", onBest, left, want)
		}
	}
}

func TestALeapLeavesAPositionWhoseMovesComeToNothing(t *testing.T) {
	const spent, hoped = 1 << 28, 50_000
	numberWith := func(onBest proof.Nodes, outlook proof.Outlook) proof.Number {
		_, s := guidedDescent(t, "e3 h5")
		s.goal.kind, s.goal.leaps, s.Effort = lowering, true, spent
		best := s.Option(s.position.Moves()[0])
		best.Effort, best.Outlook, best.Rating = onBest, outlook, db.Rating{Proof: hoped, Disproof: 1}
		return s.rating().Proof
	}
	if steady, bright, bleak := numberWith(spent, 0), numberWith(spent/4, 0.7), numberWith(spent/4, 0); steady != hoped || bright < 10*hoped || bleak < 2*bright {
		t.Errorf("the number is %g with all work on the best move, and else %g with a good outlook and %g with a poor one", steady, bright, bleak)
	}
}

func TestALeapFavoursTheMoveWithTheBestOutlookAndStarvesNone(t *testing.T) {
	ranksWith := func(leaps bool) (ranks []proof.Number) {
		_, s := guidedDescent(t, "e3 c6")
		s.goal.kind, s.goal.leaps = lowering, leaps
		moves := s.position.Moves()
		for i, outlook := range []proof.Outlook{0.5, 0.25, -2, -4, 2, 2, 0, -2} {
			s.Options = append(s.Options, db.Option{Move: moves[i], Effort: 1 << 24, Outlook: outlook, Rating: db.Rating{Proof: 100, Disproof: 1}})
		}
		// These set no standard: one has failed, one has had a glance, and one not even that.
		s.fail(moves[4], hopeless)
		s.Options[5].Effort, s.Options[6].Effort = 1, 0
		// A short search is too little to hold much against a move.
		s.Options[7].Effort = 1 << 19
		s.weigh()
		for _, option := range s.Options {
			ranks = append(ranks, s.rank(option.Move))
		}
		return ranks
	}
	mending := ranksWith(false)
	for i, rank := range ranksWith(true) {
		if got, want := rank/mending[i], []proof.Number{1, 2.64, 12.5, 12.5, 1, 1, 1, 1.42}[i]; got < 0.99*want || got > 1.01*want {
			t.Errorf("move %d is %g times as dear in a leap, want %g", i, got, want)
		}
	}
}
