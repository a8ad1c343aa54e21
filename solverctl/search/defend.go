package search

import (
	"cmp"
	"math/bits"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool/prover"
	"lastpiece/solverctl/guide"
)

// defend descends from a position where the defender is to move. Its status is that of the worst defence.
func (d *descent) defend(s *step) (*task, status) {
	// Every defence must be met, so splitting commits to nothing. But where the move above may well be wrong, the prover
	// is quicker to show that.
	doubtful := s.doubts > 0 && !s.followsLongWin() || s.goal.kind == raising
	if s.searchesItself() || doubtful && !s.Split && !s.above.isGuided(s.move) {
		return d.prove(s, nil)
	}
	s.Split = true
	defences, worst := d.openDefences(s)
	if worst.isFailure() {
		return nil, worst
	}
	d.sortDefences(s, defences, doubtful)
	if s.goal.leaps {
		d.longestFirst(defences)
	}
	for _, defence := range defences {
		defence.share /= float64(len(defences))
		switch t, found := d.enter(defence); {
		case t != nil || found.isFailure():
			return t, found
		case found == busy || worst == closed:
			worst = found
		}
	}
	return nil, worst
}

// isGuided may be asked of the nil above a root.
func (s *step) isGuided(move board.Move) bool {
	return s != nil && s.lead.kind == guided && s.lead.move == move
}

// openDefences also gives the worst status of the others.
func (d *descent) openDefences(s *step) (defences []*step, worst status) {
	moves := s.position.Moves()
	all, keys := make([]*step, len(moves)), make([]board.Key, len(moves))
	for i, move := range moves {
		all[i] = s.then(move)
		keys[i] = all[i].position.Key()
	}
	d.Fetch(keys)
	d.FetchBounds(keys)
	worst = closed
	for _, defence := range all {
		found := d.judge(defence)
		worst = max(worst, found)
		if found == open {
			defences = append(defences, defence)
			s.reopen(defence.move)
		} else if s.HasOption(defence.move) && !s.Option(defence.move).Closed && !found.isFailure() {
			d.closeDefence(defence, found)
		} else if found == closed && s.goal.kind == lowering {
			d.recall(defence)
		}
	}
	return defences, worst
}

// reopen makes sure that an open defence counts in the position's rating.
func (s *step) reopen(defence board.Move) {
	option := s.Option(defence)
	if option.Closed {
		option.Closed, option.Rating = false, db.Rating{}
	}
	if s.followsLongWin() && (option.Effort == 0 || !option.IsRated()) {
		number := prover.LeastProofNumber(s.least)
		option.Rating = db.Rating{Proof: number, Disproof: number, Estimate: s.least}
	}
}

func (d *descent) closeDefence(defence *step, found status) {
	s := defence.above
	d.leave(defence, found)
	win, _ := d.WinAt(&defence.position, s.goal.winner, proof.Claimed)
	option := s.Option(defence.move)
	option.Closed, option.Rating = true, db.Rating{Plies: win.Plies + 1}
	d.tree.touch(s.node)
	if found == closed && s.above != nil {
		d.advance(s.above, s.above.isGuided(s.move) && defence.hasChoice() && d.guides.Move(defence.line()) != board.NoMove)
	}
}

// recall tells the prover of a win that backing up may have shortened since it last looked.
func (d *descent) recall(s *step) {
	if win, won := d.WinsOf(s.position.Key()).Best(proof.Proven, 0); won {
		d.known.Learn(s.position.Key(), win)
	}
}

func (d *descent) sortDefences(s *step, defences []*step, doubtful bool) {
	if s.followsLongWin() || s.goal.kind == lowering && s.above == nil {
		slices.SortStableFunc(defences, func(a, b *step) int { return cmp.Compare(s.Option(a.move).Estimate, s.Option(b.move).Estimate) })
		return
	}
	sizes := map[board.Move]guide.Size{}
	if len(defences) > 1 && (s.above.isGuided(s.move) || s.above == nil && d.guides != nil && !doubtful) {
		for _, defence := range d.guides.Defences(d.Ctx, s.line()) {
			sizes[defence.Move] = defence.Size
		}
	}
	// Each gets a turn before any gets twice as much: the easy ones close and are saved, and one that refutes the move is
	// met early. Staying until the effort has doubled keeps the prover's table warm. A person's attention brings a turn forward.
	// A guide's defences are weighed by their sizes: a stubborn small one tends to transpose
	// into a large one, and is cheap once that is proven.
	turn := func(defence *step) int {
		return bits.Len64(uint64(s.Option(defence.move).Effort)/uint64(1+max(sizes[defence.move], 0))) - defence.steer().Doublings()
	}
	slices.SortStableFunc(defences, func(a, b *step) int {
		if doubtful && len(sizes) == 0 {
			return cmp.Compare(s.rank(a.move), s.rank(b.move))
		}
		return cmp.Or(cmp.Compare(turn(a), turn(b)), cmp.Compare(sizes[b.move], sizes[a.move]))
	})
}
