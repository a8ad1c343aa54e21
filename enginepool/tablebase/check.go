package tablebase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"lastpiece/board"
)

// ErrWrong marks a table whose checksums hold but in which a value does not follow from its successors.
var ErrWrong = errors.New("is wrong")

// Checked says what Check found.
type Checked struct {
	// Sound counts the tables that passed, and Entries their stored positions.
	Sound   int
	Entries uint64
	// Faults has an error for each table that is missing, damaged or wrong, smallest first.
	Faults []*TableError
	// Unchecked is the tables that could not be checked, because they rest on one that cannot be read.
	Unchecked []Material
}

// Check holds every entry of the materials' tables to its successors, by a forward search of one move that shares
// nothing with the retrograde analysis but the valuing of captures and pawn moves. It holds a sample of each table to
// the second move generator too, and solves the phases with long wins again. Its error says only why it could not finish.
func (s *Set) Check(ctx context.Context, materials []Material, options Options) (Checked, error) {
	var result Checked
	var mutex sync.Mutex
	faults := map[Material]*TableError{}
	materials = slices.Compact(slices.SortedFunc(slices.Values(materials), smallestFirst))
	err := each(ctx, s, materials, materials, options, func(ctx context.Context, w *worker, material Material) error {
		entries, err := s.checkTable(ctx, w, material)
		mutex.Lock()
		defer mutex.Unlock()
		var fault *TableError
		switch {
		case err == nil:
			result.Sound++
			result.Entries += entries
		case errors.As(err, &fault):
			faults[fault.Material] = fault
			if fault.Material != material {
				result.Unchecked = append(result.Unchecked, material)
			}
			w.shelf = newShelf(s)
		default:
			return err
		}
		return nil
	})
	for _, fault := range faults {
		result.Faults = append(result.Faults, fault)
	}
	slices.SortFunc(result.Faults, func(a, b *TableError) int { return smallestFirst(a.Material, b.Material) })
	slices.SortFunc(result.Unchecked, smallestFirst)
	return result, err
}

// A disagreement is a position whose stored value is not the one that its moves give.
type disagreement struct {
	position       board.Position
	stored, wanted value
}

func (d *disagreement) Error() string {
	stored, wanted := d.stored.ending(), d.wanted.ending()
	return fmt.Sprintf("%s is stored as %v in %d, and its moves give %v in %d",
		d.position.EPD(), stored.Result, stored.Plies, wanted.Result, wanted.Plies)
}

func (s *Set) checkTable(ctx context.Context, w *worker, material Material) (uint64, error) {
	if failure := s.inspect(material); failure != nil {
		return 0, failure
	}
	g := w.shelf.grid(material)
	w.shelf.reset(nil, shelfBytes(material))
	entries, err := w.checkEntries(ctx, g)
	if err := w.shelf.err(); err != nil {
		return 0, err
	}
	if err == nil {
		err = s.checkSample(&g.layout)
	}
	if wrong, ok := errors.AsType[*disagreement](err); ok {
		err = &TableError{material, s.path(material), fmt.Errorf("%w: %w", ErrWrong, wrong)}
	}
	return entries, err
}

// searchingShare is the part of a check that passes before any phase is solved again.
const searchingShare = 0.5

func (w *worker) checkEntries(ctx context.Context, g *grid) (entries uint64, err error) {
	var mutex sync.Mutex
	// Only a phase with a win of over 100 plies can hold one that the rule draws or delays.
	long, done := map[phase]bool{}, 0
	err = w.threads.each(ctx, g.chunks(), func(_, chunk int) error {
		count, phases, err := g.checkChunk(chunk)
		mutex.Lock()
		defer mutex.Unlock()
		entries += count
		for _, p := range phases {
			long[p] = true
		}
		done++
		w.report(searchingShare * float64(done) / float64(g.chunks()))
		return cmp.Or(g.shelf.err(), err)
	})
	if err != nil || len(long) == 0 {
		return entries, err
	}
	w.shelf.reset(nil, shelfBytes(g.material))
	phases := slices.SortedFunc(maps.Keys(long), func(a, b phase) int { return cmp.Compare(a.first, b.first) })
	return entries, w.eachPhase(ctx, phases, func(solver *phaseSolver, p phase) error { return solver.checkRule(ctx, g, p) })
}

// checkChunk also lists the phases in which it has met a long win.
func (g *grid) checkChunk(chunk int) (entries uint64, long []phase, err error) {
	for index, at := range g.storedRowsOf(chunk) {
		isLong := false
		for turn := range board.Color(2) {
			var wanted row
			squares, stored := g.searchRow(turn, index, at, &wanted), g.row(turn, index)
			entries += uint64(squares.Count())
			for ; squares != 0; squares = squares.Rest() {
				s := squares.First() & 63
				if stored[s] != wanted[s] && (g.allPawns() || !g.material.follows(stored[s], wanted[s])) {
					return 0, nil, &disagreement{g.position(turn, at, s), stored[s], wanted[s]}
				}
				isLong = isLong || stored[s].isLong()
			}
		}
		if p := g.phaseOf(index); isLong && !g.allPawns() && (len(long) == 0 || long[len(long)-1] != p) {
			long = append(long, p)
		}
	}
	return entries, long, nil
}

// follows reports whether a value agrees with a search of one move. That sees the replies at clock 0, so it cannot tell
// whether a long win is cursed, or by how much it is delayed.
func (m Material) follows(v, searched value) bool {
	if !v.isLong() || !searched.isLong() || v.wins() != searched.wins() {
		return v == searched
	}
	return v.score() == searched.score() || m.ruleMayDelay() && (v.heldByRule() || v.plies() > searched.plies())
}

// searchRow values a row's stored positions from their successors, and returns them.
func (g *grid) searchRow(turn board.Color, index rowIndex, at *placement, best *row) (stored board.Bitboard) {
	occupied, found := g.occupied(at), g.survey(turn, at)
	stored = found.stored
	if g.allPawns() || stored == 0 {
		for s := range stored.Squares() {
			position := g.position(turn, at, s)
			best[s] = g.shelf.bestMove(&position)
		}
		return stored
	}
	g.pushes(turn, at, occupied, stored, best)
	replies := g.weakestReplies(turn, index, at, stored)
	dead, isAtomic := g.dead(turn, at, stored), g.material.variant == board.Atomic
	for squares := stored; squares != 0; squares = squares.Rest() {
		s := squares.First() & 63
		if replies[s] != noReply {
			best[s] = max(best[s], value(replies[s]).before())
		}
		if isAtomic && found.contact.Has(s) {
			best[s] = max(best[s], g.shelf.bestExplosion(new(g.position(turn, at, s))))
		}
		if best[s] == noValue || isAtomic && best[s] == illegalMove {
			position := g.position(turn, at, s)
			best[s] = finalValue(position.OutcomeWithoutMoves(), turn)
		} else if dead.Has(s) {
			best[s] = drawn
		}
	}
	return stored
}

// finalValue is the worth of a game that is over.
func finalValue(outcome board.Outcome, turn board.Color) value {
	if outcome == board.Draw {
		return drawn
	}
	return decidedIn(outcome == board.WinFor(turn), 0)
}

// noReply is above every value. It stands for a position in which no piece can move.
const noReply = 1 << 16

// weakestReplies is, for each quiet position of a row, the lowest value that a piece's move leaves the opponent.
func (g *grid) weakestReplies(turn board.Color, index rowIndex, at *placement, quiet board.Bitboard) (lowest [64]uint32) {
	for s := range lowest {
		lowest[s] = noReply
	}
	occupied := g.occupied(at)
	if runner := g.pieces[g.runner]; runner.Color == turn {
		replies := g.row(turn.Other(), index)
		for squares := quiet; squares != 0; squares = squares.Rest() {
			s := squares.First() & 63
			for targets := board.Attacks(runner.Role, s, occupied) &^ occupied; targets != 0; targets = targets.Rest() {
				lowest[s] = min(lowest[s], uint32(replies[targets.First()&63]))
			}
		}
	}
	for i := g.pawns; i < g.runner; i++ {
		if g.pieces[i].Color != turn {
			continue
		}
		after := *at
		for targets := board.Attacks(g.pieces[i].Role, at[i], occupied) &^ occupied; targets != 0; targets = targets.Rest() {
			after[i] = targets.First()
			next, y := g.locate(&after)
			replies, image := g.row(turn.Other(), next), &images[y&7]
			for squares := quiet &^ path(at[i], after[i]); squares != 0; squares = squares.Rest() {
				s := squares.First() & 63
				lowest[s] = min(lowest[s], uint32(replies[image[s]&63]))
			}
		}
	}
	return lowest
}

// checkRule solves a phase again, since no search of one move can show what the 50-move rule does to it.
func (ps *phaseSolver) checkRule(ctx context.Context, g *grid, p phase) error {
	if err := ps.solvePhase(ctx, g, p, func(float64) {}); err != nil {
		return err
	}
	return ps.threads.each(ctx, len(ps.live), func(_, part int) error {
		first := p.first + ps.live[part].first
		for index, at := range g.storedRows(first, first+ps.sliceRows) {
			for turn := range board.Color(2) {
				var stored row
				if err := g.shelf.source.readRow(g.material, turn, at, &stored); err != nil {
					return err
				}
				wanted := ps.values[turn][index-p.first]
				for s := range g.survey(turn, at).stored.Squares() {
					if stored[s] != wanted[s] {
						return &disagreement{g.position(turn, at, s), stored[s], wanted[s]}
					}
				}
			}
		}
		return nil
	})
}
