package tablebase

import (
	"context"
	"slices"
	"sync"

	"lastpiece/board"
)

// The 50-move rule cannot touch a win of up to 100 plies from clock 0. It can draw a longer one, or force the winner to
// end the phase sooner than is fastest.

// findCurses marks the long wins that the rule draws.
func (ps *phaseSolver) findCurses(ctx context.Context) error {
	if _, err := ps.solve(ctx, pass{byRule: true, slack: endlessSlack, ignored: ps.sureSides(), last: ps.limit}); err != nil {
		return err
	}
	return ps.eachUnsure(ctx, func(turn board.Color, offset rowIndex) {
		values, held := ps.values[turn][offset], ps.unsure[turn][offset]&ps.sides[turn].rows[offset].open
		for s := range held.Squares() {
			values[s] = values[s].cursed()
		}
		ps.unsure[turn][offset] &^= held
	})
}

// sureSides marks the sides that have no long win.
func (ps *phaseSolver) sureSides() [2]bool {
	return [2]bool{!ps.winsLate[0].Load(), !ps.winsLate[1].Load()}
}

func (ps *phaseSolver) eachUnsure(ctx context.Context, visit func(turn board.Color, offset rowIndex)) error {
	return ps.eachSlice(ctx, func(_ *scratch, s *slice) {
		for turn := range board.Color(2) {
			for number, squares := range ps.unsure[turn][s.first:][:ps.sliceRows] {
				if squares != 0 {
					visit(turn, s.first+rowIndex(number))
				}
			}
		}
	})
}

// findDelays gives each long win that is left its length under the rule.
//
// A pass with a slack bounds that length by level + slack: from above where the level is at most 100, and from below
// where it is more. So the slack n - 100 confirms or raises every length of n, and confirms the shorter ones whose
// phase ends early enough. A few wide steps down settle nearly all. The rest are taken from the shortest up.
func (ps *phaseSolver) findDelays(ctx context.Context) error {
	const wideStep = 24
	if ps.cursedExits {
		if err := ps.bound(ctx, 0); err != nil {
			return err
		}
	}
	for below := everyLevel; ; {
		lengths, err := ps.unsureLengths(ctx)
		if err != nil || len(lengths) == 0 {
			return err
		}
		// A pass serves a length and the one below it, since those of wins and losses differ in parity.
		length := lengths[0] + 1
		if shorter, _ := slices.BinarySearch(lengths, below); shorter > 0 {
			length = lengths[shorter-1]
			below = length - wideStep
		} else {
			below = 0
		}
		if err := ps.bound(ctx, length-ps.limit); err != nil {
			return err
		}
	}
}

// unsureLengths lists the lengths that are still in doubt, the shortest first.
func (ps *phaseSolver) unsureLengths(ctx context.Context) (lengths []board.Plies, err error) {
	var mutex sync.Mutex
	err = ps.eachSlice(ctx, func(space *scratch, s *slice) {
		seen := space.seeds[:0]
		for turn := range board.Color(2) {
			for number, squares := range ps.unsure[turn][s.first:][:ps.sliceRows] {
				if squares != 0 {
					seen = space.group(seen, uint16(number), squares, ps.values[turn][s.first+rowIndex(number)])
				}
			}
		}
		space.seeds = seen
		mutex.Lock()
		defer mutex.Unlock()
		for _, found := range seen {
			if place, known := slices.BinarySearch(lengths, found.exit.plies()); !known {
				lengths = slices.Insert(lengths, place, found.exit.plies())
			}
		}
	})
	return lengths, err
}

func (ps *phaseSolver) bound(ctx context.Context, slack board.Plies) error {
	_, err := ps.solve(ctx, pass{byRule: true, slack: slack, ignored: ps.sureSides(), last: everyLevel, report: func(found batch) {
		rows, unsure := ps.values[found.turn][found.slice.first:], ps.unsure[found.turn][found.slice.first:]
		for _, f := range found.findings {
			for s := range (f.squares & unsure[f.row]).Squares() {
				v := &rows[f.row][s]
				excess := found.level + slack - v.plies()
				if found.level <= ps.limit && excess <= 1 {
					unsure[f.row] &^= s.Bit()
				} else if found.level > ps.limit && excess > 0 {
					*v = decidedIn(found.won, v.plies()+excess+excess&1)
				}
			}
		}
	}})
	return err
}
