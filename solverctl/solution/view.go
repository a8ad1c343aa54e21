package solution

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
)

// A View is a position with a row for every legal move.
type View struct {
	Result
	// Solution is the name of the solution whose pins apply, or empty.
	Solution string
	// Rows come in the order of interest: for the winner the best move first, for the defender the toughest.
	Rows []Row
	// Decisions are those in force on the position, notes too, the oldest first.
	Decisions []record.Decision
	// Source says on whose word a claimed or assumed length rests. Look leaves it empty.
	Source string
}

// A Row is one legal move.
type Row struct {
	Move board.Move
	SAN  string
	// After is the result of the position after the move, so its lengths leave the move out.
	After Result
	// Left counts the defences still open: after a move of the winner, or after the winner's chosen answer.
	Left int
	// Chosen marks the winner's move in the solution, and Overridden a person's choice, proven or not.
	Chosen, Overridden bool
	// Transposed says that other moves also lead to the position after a defence.
	Transposed bool
	// After a refuted move of the winner, Refutation is a reply that is proven to win for the defender.
	// Where none is known, Defence is one that leaves the winner no win, and may only draw.
	Refutation, Defence board.Move
	// Ending is the tables' value of the position after the move, for the side then to move.
	Ending enginepool.Ending
}

// Look reads a position and its moves. It walks no solution, so it is cheap enough for every click;
// sizes are those last counted, and lengths those of the stored facts.
func (w *Service) Look(ctx context.Context, target Target) (view View, err error) {
	err = w.Within(ctx, target, func(s *Scope) error {
		view = s.View(target.Line.End())
		return nil
	})
	return view, err
}

// Status is Look with the position's length made exact, and its size counted if that is quick.
func (w *Service) Status(ctx context.Context, target Target) (View, error) {
	return w.quickStatus(ctx, target, QuickCount)
}

// CountedStatus is Status with the sizes of the rows too, where that takes no longer than a user would wait.
func (w *Service) CountedStatus(ctx context.Context, target Target) (View, error) {
	// In a large file look-ups are slower, and most counts that are not over at once would take minutes.
	const largeFileShare = 16
	rowTime, limit := 400*time.Millisecond, board.Positions(QuickCount)
	if err := w.Within(ctx, target, func(s *Scope) error {
		if s.isLargeFile() {
			rowTime, limit = rowTime/largeFileShare, limit/largeFileShare
		}
		return nil
	}); err != nil {
		return View{}, err
	}
	counting, cancel := context.WithTimeout(ctx, rowTime)
	defer cancel()
	_, _ = w.countUpTo(counting, target, limit) // a row without its size is still worth showing
	return w.quickStatus(ctx, target, limit)
}

func (w *Service) quickStatus(ctx context.Context, target Target, limit board.Positions) (View, error) {
	started := time.Now()
	view, measured, err := w.exactStatus(ctx, target, limit)
	view.Elapsed = time.Since(started)
	if err != nil || measured == nil || measured.size.Positions <= limit {
		return view, err
	}
	return view, w.Keep(ctx, measured)
}

// exactStatus counts up to limit positions, or all of them if nothing else gives the exact length and that is worth it.
func (w *Service) exactStatus(ctx context.Context, target Target, limit board.Positions) (View, *measurement, error) {
	return w.status(ctx, target, limit, (*Scope).isWorthAWalk)
}

// StatusUpTo counts up to limit positions, for a solution that is about to change. It walks further only where the stored
// length would leave out pins or overrides.
func (w *Service) StatusUpTo(ctx context.Context, target Target, limit board.Positions) (View, *measurement, error) {
	return w.status(ctx, target, limit, func(s *Scope) bool {
		_, known := s.AboveOverrides()
		return s.HasPins || !known
	})
}

func (w *Service) status(ctx context.Context, target Target, limit board.Positions, walksForLength func(*Scope) bool) (view View, measured *measurement, err error) {
	position := target.Line.End()
	err = w.Within(ctx, target, func(s *Scope) error {
		if view = s.View(position); view.State != Proven {
			view.Source = s.sourceOf(position, view.State)
			return nil
		}
		if plies, exact := s.ExactLength(&position); exact {
			view.setLength(plies)
		} else if walksForLength(s) {
			limit = math.MaxInt64
		} else if !view.PositionsExact {
			_, view.Plies = s.StoredWins()(&position)
			view.PliesAsStored = true
		}
		if measured, err = s.measure(ctx, &position, limit); measured != nil {
			view.setSize(measured.size, true)
			view.MarkChosen()
		}
		return err
	})
	return view, measured, err
}

func (s *Scope) View(position board.Position) View {
	view := View{Solution: s.Solution.Name, Decisions: s.Tx.Decisions().DecisionsAt(position.Key(), s.Winner, s.Solution.ID)}
	if position.Outcome() != board.Ongoing {
		view.Result = s.Result(&position)
		return view
	}
	// One batch for the two plies that the rows look at.
	next := board.Successors(&position)
	keys := board.KeysOf(next)
	for i := range next {
		keys = append(keys, board.KeysOf(board.Successors(&next[i]))...)
	}
	s.Fetch(keys)
	s.FetchBounds(keys)

	view.Result = s.Result(&position)
	for _, move := range position.Moves() {
		view.Rows = append(view.Rows, s.Row(&position, move))
	}
	view.MarkChosen()
	sortRows(view.Rows, position.Turn() == s.Winner)
	return view
}

func (v *View) MarkChosen() {
	for i := range v.Rows {
		v.Rows[i].Chosen = v.Rows[i].Move == v.Move
	}
}

func (s *Scope) Row(position *board.Position, move board.Move) Row {
	next := position.After(move)
	row := Row{Move: move, SAN: position.SAN(move), After: s.Result(&next), Ending: s.Probe(&next)}
	if position.Turn() == s.Winner {
		row.Overridden = s.Overrides[position.Key()] == move
		if row.After.State == Refuted {
			row.Refutation, row.Defence = s.refutation(&next)
		}
	} else {
		row.Transposed = s.Tx.Facts().IsTransposition(next.Key())
		if row.After.Move == board.NoMove {
			return row
		}
		next.Play(row.After.Move)
	}
	if row.After.State == Open {
		closed, all := s.countClosed(&next)
		row.Left = all - closed
	}
	return row
}

// refutation gives the defender's winning move, or else one after which the winner has no win. Both may be NoMove.
func (s *Scope) refutation(position *board.Position) (winning, holding board.Move) {
	if position.Outcome() != board.Ongoing {
		return board.NoMove, board.NoMove
	}
	if win, won := s.WinAt(position, position.Turn(), proof.Proven); won && win.Move != board.NoMove {
		return win.Move, board.NoMove
	} else if won {
		return cmp.Or(s.Endgames.WinningMoves(position)...), board.NoMove
	}
	for _, defence := range position.Moves() {
		if next := position.After(defence); s.BoundAt(&next, s.Winner) != db.Never {
			continue
		}
		if _, won := s.MinimaxGate(position, defence, proof.Proven); won {
			return defence, board.NoMove
		}
		holding = cmp.Or(holding, defence)
	}
	return board.NoMove, holding
}

// countClosed counts the defences of a position with the defender to move.
func (s *Scope) countClosed(position *board.Position) (closed, all int) {
	defended := board.Successors(position)
	for i := range defended {
		if _, won := s.WinAt(&defended[i], s.Winner, proof.Claimed); won {
			closed++
		}
	}
	return closed, len(defended)
}

func sortRows(rows []Row, forWinner bool) {
	promise := func(r Row) int {
		switch {
		case r.Chosen:
			return 0
		case r.After.State.Closed():
			return 1
		case r.After.State == Open:
			return 2
		}
		return 3
	}
	size := func(r Row) board.Positions {
		if r.Ending.Result != enginepool.EndingUnknown {
			// An ending takes seconds to count, and its rows would move while someone reads them.
			return 0
		}
		return r.After.Positions
	}
	slices.SortFunc(rows, func(a, b Row) int {
		order := cmp.Or(cmp.Compare(promise(a), promise(b)), cmp.Compare(a.After.Plies, b.After.Plies), cmp.Compare(size(a), size(b)))
		if !forWinner {
			order = -order
		}
		return cmp.Or(order, cmp.Compare(a.SAN, b.SAN))
	})
}
