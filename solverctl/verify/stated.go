package verify

import (
	"lastpiece/board"
	"lastpiece/board/reference"
)

func (c choice) understates(found span) bool {
	return c.span.plies != 0 && found.plies > c.span.plies || c.span.dtz != 0 && found.dtz > c.span.dtz
}

// excuse judges a statement that the replay has exceeded. It can still be true: a pin, or a clock from another line,
// may have made a later position play a different win from the one that the statement rests on. So the statement
// stands if, at the highest clock that it claims, every defence has a stated win that is short enough.
func (r *replay) excuse(named *board.Position, stated choice, found span) error {
	start := *named
	if stated.span.dtz != 0 {
		start = named.WithClock(max(board.ClockLimit-stated.span.dtz, 0))
	}
	supported, err := r.supports(start.After(stated.move), stated.span.plies)
	switch {
	case supported || err != nil:
		return err
	case stated.span.plies != 0 && found.plies > stated.span.plies:
		return r.reject(WrongLength, "%s is said to win in %d plies, but takes %d",
			named.SAN(stated.move), stated.span.plies, found.plies)
	default:
		return r.reject(WrongLength, "%s is said to reset the clock or win within %d plies, but takes %d",
			named.SAN(stated.move), stated.span.dtz, found.dtz)
	}
}

// supports reports whether the sources state a win against every defence, within plies from the move before.
func (r *replay) supports(defender board.Position, plies board.Plies) (bool, error) {
	fits := func(needed board.Plies) bool { return plies == 0 || needed <= plies }
	position := reference.From(&defender)
	defences, outcome := position.Expand(nil)
	if outcome != board.Ongoing {
		return outcome == r.win && fits(1), nil
	}
	for _, defence := range defences {
		next := position
		next.Play(defence)
		if outcome := next.Outcome(); outcome != board.Ongoing {
			if outcome != r.win || !fits(2) {
				return false, nil
			}
			continue
		}
		r.asked = defender.After(defence)
		below, found, err := r.ask(next.Pieces())
		if err != nil || !found || below.span.plies < 1 || below.span.dtz < 1 ||
			!fits(min(below.span.plies, longestLeaf)+2) || below.span.dtz > board.ClockLimit-next.Clock() {
			return false, err
		}
	}
	return true, nil
}
