package solution

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/facts"
)

// ExactLength gives the length of a proven position's certificate without walking the solution, where that is sure.
//
// Backing up keeps each stored length exact as long as every position below plays its shortest win. The clock, a new
// table or a pin can make one play another. Overrides are few, and so are the lines on which the clock may matter, so
// those alone are worked out again.
func (s *Scope) ExactLength(position *board.Position) (board.Plies, bool) {
	_, plies, exact := s.exactOverlay(position)
	return plies, exact
}

// mostWalkedFacts take about a minute to walk. Tests lower it.
var mostWalkedFacts board.Positions = 4_000_000

func (s *Scope) isLargeFile() bool { return s.Tx.Facts().AtMost() > mostWalkedFacts }

// isWorthAWalk reports whether the file is small, or pins may take a length far from the stored one.
func (s *Scope) isWorthAWalk() bool {
	return !s.isLargeFile() || s.HasPins || len(s.Overrides) > 0
}

// mostReworked is how many positions are worked out again for each of those two reasons.
const mostReworked = 5000

func (s *Scope) exactOverlay(position *board.Position) (_ *overlay, _ board.Plies, exact bool) {
	if s.HasPins {
		return nil, 0, false
	}
	above, ok := s.AboveOverrides()
	if !ok {
		return nil, 0, false
	}
	o := &overlay{Scope: s, above: above, known: map[board.Key]proof.Win{}, clockLooks: mostReworked}
	win, ok := o.winAt(position)
	ownEndings := win.Basis&proof.OwnEndings != 0 && s.TablePieces > 0
	return o, win.Plies, ok && !ownEndings && !s.Endings.MayShorten(position.Variant())
}

// AboveOverrides finds the positions whose override departs from the shortest win, and all their ancestors.
func (s *Scope) AboveOverrides() (above map[board.Key]bool, ok bool) {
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
		if len(above) > mostReworked {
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

// An overlay values positions with the overrides played. It gives up wherever the clock changes a move, or a cycle might matter.
type overlay struct {
	*Scope
	above map[board.Key]bool
	// known holds the zero Win for the positions on the line at hand.
	known map[board.Key]proof.Win
	// clockLooks is how many more positions may be looked at because the clock might matter below them.
	clockLooks int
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
		if win, sure = o.WinAt(position, o.Winner, proof.Proven); sure && !facts.PlaysShortest(position, win) {
			win, sure = o.despiteClock(position, win)
		}
	}
	return win, sure && facts.PlaysShortest(position, win)
}

// despiteClock values a win that is not known to play the shortest wins below it, if it turns out to at this clock and
// all lower ones. One doubtful line marks all its ancestors, and a hard proof always has one.
func (o *overlay) despiteClock(position *board.Position, chosen proof.Win) (proof.Win, bool) {
	key := position.Key()
	if win := o.known[key]; win.Plies > 0 && facts.PlaysShortest(position, win) {
		return win, true
	}
	isRival := func(w proof.Win) bool {
		return w.Trust == proof.Proven && w.Plies <= chosen.Plies && w.Move != chosen.Move
	}
	if o.clockLooks == 0 || chosen.Gate == proof.TablebaseGate || slices.ContainsFunc(o.WinsOf(key), isRival) {
		return proof.Win{}, false
	}
	o.clockLooks--
	next := position.After(chosen.Move)
	win, sure := o.winAt(&next)
	if !sure {
		return proof.Win{}, false
	}
	win = facts.OnePlyEarlier(win, next.Clock())
	win.ShortestDTZ, win.Basis = board.ClockLimit-position.Clock(), win.Basis|chosen.Basis
	o.known[key] = win
	return win, true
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

// playedWins looks lengths up where that is exact or a walk would not pay, and otherwise walks the solution.
func (s *Scope) playedWins(ctx context.Context, root *board.Position, space *spill.Space) (PlayedWin, error) {
	if o, _, exact := s.exactOverlay(root); exact {
		return o.played, nil
	} else if !s.isWorthAWalk() {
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
	return (&overlay{Scope: s, above: above, known: map[board.Key]proof.Win{}}).played
}

func (o *overlay) played(position *board.Position) (board.Move, board.Plies) {
	win, _ := o.ProvenWin(position)
	if len(o.above) > 0 || len(o.known) > 0 {
		if exact, sure := o.winAt(position); sure {
			win.Plies = exact.Plies
		}
	}
	return win.Move, win.Plies
}
