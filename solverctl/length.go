package solverctl

import (
	"lastpiece/board"
	"lastpiece/db"
)

// exactLength gives the length of a proven position's certificate without walking the solution, where that is sure.
//
// Backing up keeps each stored length exact as long as every position below plays its shortest win. The clock, a new
// table or a pin can make one play another. Overrides are few, so their ancestors alone are worked out again.
func (s *scope) exactLength(position *board.Position) (board.Plies, bool) {
	if s.hasPins {
		return 0, false
	}
	above, ok := s.aboveOverrides()
	if !ok {
		return 0, false
	}
	win, ok := (&overlay{scope: s, above: above, known: map[board.Key]db.Win{}}).winAt(position)
	newTables := position.Variant() == board.Antichess &&
		(s.tablePieces > StandardTablePieces || s.tablePieces > 0 && win.Basis&db.OwnEndings != 0)
	return win.Plies, ok && !newTables
}

// aboveOverrides finds the positions whose override departs from the shortest win, and all their ancestors.
func (s *scope) aboveOverrides() (above map[board.Key]bool, ok bool) {
	const mostAncestors = 5000
	var level []board.Key
	for key, move := range s.overrides {
		position := key.Position()
		// Of thousands of overrides most are open, which one defence shows at a thirtieth of the cost.
		next := position.After(move)
		if defences := next.Moves(); len(defences) > 0 && next.Outcome() == board.Ongoing {
			if _, won := s.winAt(new(next.After(defences[0])), s.winner, db.Proven); !won {
				continue
			}
		}
		shortest, _ := s.winAt(&position, s.winner, db.Proven)
		if _, proven := s.pinnedWin(&position); !proven || shortest.Move == move && shortest.Haste <= board.ClockLimit {
			continue
		}
		if !needsEdges(shortest) {
			return nil, false
		}
		level = append(level, key)
	}
	for above = map[board.Key]bool{}; len(level) > 0; {
		level = markRead(above, level)
		if len(above) > mostAncestors {
			return nil, false
		}
		edges := s.tx.EdgesTo(level...)
		level = nil
		for _, edge := range edges {
			level = append(level, edge.Parent)
		}
	}
	return above, true
}

// An overlay values positions with the overrides played. It gives up wherever the clock or a cycle might matter.
type overlay struct {
	*scope
	above map[board.Key]bool
	// known holds the zero Win for the positions on the line at hand.
	known map[board.Key]db.Win
}

func (o *overlay) winAt(position *board.Position) (win db.Win, sure bool) {
	key := position.Key()
	_, isAbove := o.above[key]
	switch {
	case position.Outcome() == board.Ongoing && position.Turn() != o.winner:
		win, sure = o.against(position)
	case position.Outcome() == board.Ongoing && isAbove:
		if win, sure = o.known[key]; !sure {
			o.known[key] = db.Win{}
			win = o.play(position)
			o.known[key] = win
		}
		sure = win.Plies > 0
	default:
		win, sure = o.ledger.winAt(position, o.winner, db.Proven)
	}
	return win, sure && position.Clock()+win.Haste <= board.ClockLimit
}

// play values the move that the solution plays at any clock that allows it. It gives the zero Win if it is not sure.
func (o *overlay) play(position *board.Position) db.Win {
	fresh := position.WithClock(0)
	chosen, won := o.provenWin(&fresh)
	if !won || chosen.Gate == db.TablebaseGate {
		return db.Win{}
	}
	next := position.After(chosen.Move)
	win, sure := o.winAt(&next)
	if !sure {
		return db.Win{}
	}
	win = before(win, next.Clock())
	win.Haste, win.Basis = max(win.Haste, chosen.Quiet), win.Basis|chosen.Basis
	return win
}

func (o *overlay) against(position *board.Position) (all db.Win, sure bool) {
	defended := successors(position)
	o.fetchPositions(defended)
	for i := range defended {
		win, sure := o.winAt(&defended[i])
		if !sure {
			return db.Win{}, false
		}
		all = both(all, before(win, defended[i].Clock()))
	}
	return all, true
}
