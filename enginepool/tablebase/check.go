package tablebase

import (
	"context"
	"errors"
	"fmt"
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
// the second move generator too. Its error says only why it could not finish.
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
	entries, err := w.checkEntries(ctx, g)
	if w.shelf.err != nil {
		return 0, w.shelf.err
	}
	if err == nil {
		err = s.checkSample(&g.layout)
	}
	if wrong, ok := errors.AsType[*disagreement](err); ok {
		err = &TableError{material, s.path(material), fmt.Errorf("%w: %w", ErrWrong, wrong)}
	}
	return entries, err
}

func (w *worker) checkEntries(ctx context.Context, g *grid) (entries uint64, err error) {
	// Only a phase with a win of over 100 plies can hold a cursed one.
	long := map[phase]bool{}
	rows := 0
	for index, at := range g.storedRows() {
		for turn := range board.Color(2) {
			var wanted row
			var longest board.Plies
			quiet, stored := g.searchRow(turn, index, at, &wanted), g.row(turn, index)
			for squares := quiet; squares != 0; squares = squares.Rest() {
				s := squares.First() & 63
				if stored[s] != wanted[s] && (g.allPawns() || !stored[s].follows(wanted[s])) {
					return 0, &disagreement{g.position(turn, at, s), stored[s], wanted[s]}
				}
				if stored[s] != drawn {
					longest = max(longest, stored[s].plies())
				}
			}
			if longest > board.ClockLimit && !g.allPawns() {
				long[g.phaseOf(index)] = true
			}
			entries += uint64(quiet.Count())
		}
		rows++
		if rows%4096 == 0 {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			w.makeRoom(g)
		}
	}
	for p := range long {
		if err := w.checkCurses(ctx, g, p); err != nil {
			return 0, err
		}
		w.makeRoom(g)
	}
	return entries, nil
}

// searchRow values a row's quiet positions from their successors, and returns them.
func (g *grid) searchRow(turn board.Color, index rowIndex, at *placement, best *row) (quiet board.Bitboard) {
	occupied := g.occupied(at)
	quiet = g.survey(turn, at).quiet
	if g.allPawns() || quiet == 0 {
		for s := range quiet.Squares() {
			position := g.position(turn, at, s)
			best[s] = g.shelf.bestMove(&position)
		}
		return quiet
	}
	g.exits.pushes(turn, at, occupied, quiet, best)
	replies := g.weakestReplies(turn, index, at, quiet)
	dead := g.dead(turn, at, quiet)
	for squares := quiet; squares != 0; squares = squares.Rest() {
		s := squares.First() & 63
		if replies[s] != noReply {
			best[s] = best[s].or(value(replies[s]).before())
		}
		if best[s] == noValue {
			best[s] = winIn(0)
		} else if dead.Has(s) {
			best[s] = drawn
		}
	}
	return quiet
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

// checkCurses works a phase's results under the 50-move rule out again, since no search of one move can show them.
func (w *worker) checkCurses(ctx context.Context, g *grid, p phase) error {
	var wrong error
	err := w.eachHeldByRule(ctx, g, p, func(turn board.Color, index rowIndex, held board.Bitboard) {
		var at placement
		for s := range g.vacancies(g.place(index, &at)).Squares() {
			stored := g.row(turn, index)[s]
			wanted := lossIn(stored.plies())
			if held.Has(s) {
				wanted = stored.cursed()
			} else if stored.wins() {
				wanted = winIn(stored.plies())
			}
			if stored != wanted && wrong == nil {
				wrong = &disagreement{g.position(turn, &at, s), stored, wanted}
			}
		}
	})
	return errors.Join(err, wrong)
}
