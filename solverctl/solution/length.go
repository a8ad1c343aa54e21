package solution

import (
	"context"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/facts"
)

// ExactLength gives the length of a proven position's certificate without walking the solution, where that is sure.
//
// Backing up keeps each stored length exact as long as every position below plays its shortest win. The clock, a new
// table or a pin can make one play another. Overrides are few, so their ancestors alone are worked out again.
func (s *Scope) ExactLength(position *board.Position) (board.Plies, bool) {
	if s.HasPins {
		return 0, false
	}
	above, ok := s.AboveOverrides()
	if !ok {
		return 0, false
	}
	win, ok := (&overlay{Scope: s, above: above, known: map[board.Key]proof.Win{}}).winAt(position)
	ownEndings := win.Basis&proof.OwnEndings != 0 && s.TablePieces > 0
	return win.Plies, ok && !ownEndings && !s.Endings.MayShorten(position.Variant())
}

// AboveOverrides finds the positions whose override departs from the shortest win, and all their ancestors.
func (s *Scope) AboveOverrides() (above map[board.Key]bool, ok bool) {
	const mostAncestors = 5000
	var level []board.Key
	for key, move := range s.Overrides {
		position := key.Position()
		// Of thousands of overrides most are open, which one defence shows at a thirtieth of the cost.
		next := position.After(move)
		if defences := next.Moves(); len(defences) > 0 && next.Outcome() == board.Ongoing {
			if _, won := s.WinAt(new(next.After(defences[0])), s.Winner, proof.Proven); !won {
				continue
			}
		}
		shortest, _ := s.WinAt(&position, s.Winner, proof.Proven)
		if _, proven := s.PinnedWin(&position); !proven || shortest.Move == move && shortest.ShortestDTZ <= board.ClockLimit {
			continue
		}
		if !facts.NeedsEdges(shortest) {
			return nil, false
		}
		level = append(level, key)
	}
	for above = map[board.Key]bool{}; len(level) > 0; {
		level = facts.MarkRead(above, level)
		if len(above) > mostAncestors {
			return nil, false
		}
		edges := s.Tx.Facts().EdgesTo(level...)
		level = nil
		for _, edge := range edges {
			level = append(level, edge.Parent)
		}
	}
	return above, true
}

// An overlay values positions with the overrides played. It gives up wherever the clock or a cycle might matter.
type overlay struct {
	*Scope
	above map[board.Key]bool
	// known holds the zero Win for the positions on the line at hand.
	known map[board.Key]proof.Win
}

func (o *overlay) winAt(position *board.Position) (win proof.Win, sure bool) {
	key := position.Key()
	_, isAbove := o.above[key]
	switch {
	case position.Outcome() == board.Ongoing && position.Turn() != o.Winner:
		win, sure = o.against(position)
	case position.Outcome() == board.Ongoing && isAbove:
		if win, sure = o.known[key]; !sure {
			o.known[key] = proof.Win{}
			win = o.play(position)
			o.known[key] = win
		}
		sure = win.Plies > 0
	default:
		win, sure = o.WinAt(position, o.Winner, proof.Proven)
	}
	return win, sure && position.Clock()+win.ShortestDTZ <= board.ClockLimit
}

// play values the move that the solution plays at any clock that allows it. It gives the zero Win if it is not sure.
func (o *overlay) play(position *board.Position) proof.Win {
	fresh := position.WithClock(0)
	chosen, won := o.ProvenWin(&fresh)
	if !won || chosen.Gate == proof.TablebaseGate {
		return proof.Win{}
	}
	next := position.After(chosen.Move)
	win, sure := o.winAt(&next)
	if !sure {
		return proof.Win{}
	}
	win = facts.OnePlyEarlier(win, next.Clock())
	win.ShortestDTZ, win.Basis = max(win.ShortestDTZ, chosen.DTZ), win.Basis|chosen.Basis
	return win
}

func (o *overlay) against(position *board.Position) (all proof.Win, sure bool) {
	defended := board.Successors(position)
	o.FetchPositions(defended)
	for i := range defended {
		win, sure := o.winAt(&defended[i])
		if !sure {
			return proof.Win{}, false
		}
		all = facts.Worst(all, facts.OnePlyEarlier(win, defended[i].Clock()))
	}
	return all, true
}

// A PlayedWin gives the move and the length of a solution in one of its positions.
type PlayedWin func(*board.Position) (board.Move, board.Plies)

// playedWins looks lengths up where that is exact, and otherwise walks the solution.
func (s *Scope) playedWins(ctx context.Context, root *board.Position, space *spill.Space) (PlayedWin, error) {
	if _, exact := s.ExactLength(root); exact {
		return s.StoredWins(), nil
	}
	proof, err := s.Replay(ctx, root, space, nil)
	return func(position *board.Position) (board.Move, board.Plies) {
		win, _ := proof.Win(position)
		return win.Move, win.Plies
	}, err
}

// StoredWins is a PlayedWin from look-ups alone. It knows overrides, but no other pins.
func (s *Scope) StoredWins() PlayedWin {
	above, _ := s.AboveOverrides()
	overridden := overlay{Scope: s, above: above, known: map[board.Key]proof.Win{}}
	return func(position *board.Position) (board.Move, board.Plies) {
		win, _ := s.ProvenWin(position)
		if len(above) > 0 {
			if exact, sure := overridden.winAt(position); sure {
				win.Plies = exact.Plies
			}
		}
		return win.Move, win.Plies
	}
}
