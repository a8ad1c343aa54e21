package solverctl

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/db"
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
	Decisions []Decision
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
func (w *Workbench) Look(ctx context.Context, target Target) (view View, err error) {
	err = w.within(ctx, target, func(s *scope) error {
		view = s.view(target.Line.End())
		return nil
	})
	return view, err
}

// Status is Look with the position's length made exact, and its size counted if that is quick.
func (w *Workbench) Status(ctx context.Context, target Target) (View, error) {
	started := time.Now()
	view, measured, err := w.status(ctx, target, quickCount)
	view.Elapsed = time.Since(started)
	if err != nil || measured == nil || measured.size.Positions <= quickCount {
		return view, err
	}
	return view, w.keep(ctx, measured)
}

// status counts up to limit positions, or all of them if nothing else gives the exact length.
func (w *Workbench) status(ctx context.Context, target Target, limit board.Positions) (view View, measured *measurement, err error) {
	position := target.Line.End()
	err = w.within(ctx, target, func(s *scope) error {
		if view = s.view(position); view.State != Proven {
			view.Source = s.sourceOf(position, view.State)
			return nil
		}
		if plies, exact := s.exactLength(&position); exact {
			view.setLength(plies)
		} else {
			limit = fullCount
		}
		if measured, err = s.measure(ctx, &position, limit); measured != nil {
			view.setSize(measured.size, true)
			view.markChosen()
		}
		return err
	})
	return view, measured, err
}

func (s *scope) view(position board.Position) View {
	view := View{Solution: s.solution.Name, Decisions: s.tx.DecisionsAt(position.Key(), s.winner, s.solution.ID)}
	if position.Outcome() != board.Ongoing {
		view.Result = s.result(&position)
		return view
	}
	// One batch for the two plies that the rows look at.
	next := successors(&position)
	keys := keysOf(next)
	for i := range next {
		keys = append(keys, keysOf(successors(&next[i]))...)
	}
	s.fetch(keys)
	s.fetchBounds(keys)

	view.Result = s.result(&position)
	for _, move := range position.Moves() {
		view.Rows = append(view.Rows, s.row(&position, move))
	}
	view.markChosen()
	sortRows(view.Rows, position.Turn() == s.winner)
	return view
}

func (v *View) markChosen() {
	for i := range v.Rows {
		v.Rows[i].Chosen = v.Rows[i].Move == v.Move
	}
}

func (s *scope) row(position *board.Position, move board.Move) Row {
	next := position.After(move)
	row := Row{Move: move, SAN: position.SAN(move), After: s.result(&next), Ending: s.probe(&next)}
	if position.Turn() == s.winner {
		row.Overridden = s.overrides[position.Key()] == move
		if row.After.State == Refuted {
			row.Refutation, row.Defence = s.refutation(&next)
		}
	} else {
		row.Transposed = s.tx.IsTransposition(next.Key())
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
func (s *scope) refutation(position *board.Position) (winning, holding board.Move) {
	if position.Outcome() != board.Ongoing {
		return board.NoMove, board.NoMove
	}
	if win, won := s.winAt(position, position.Turn(), db.Proven); won && win.Move != board.NoMove {
		return win.Move, board.NoMove
	} else if won {
		return cmp.Or(s.endgames.WinningMoves(position)...), board.NoMove
	}
	for _, defence := range position.Moves() {
		if next := position.After(defence); s.boundAt(&next, s.winner) != db.Never {
			continue
		}
		if _, won := s.minimaxGate(position, defence, db.Proven); won {
			return defence, board.NoMove
		}
		holding = cmp.Or(holding, defence)
	}
	return board.NoMove, holding
}

// countClosed counts the defences of a position with the defender to move.
func (s *scope) countClosed(position *board.Position) (closed, all int) {
	defended := successors(position)
	s.fetchPositions(defended)
	for i := range defended {
		if _, won := s.winAt(&defended[i], s.winner, db.Claimed); won {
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
	slices.SortFunc(rows, func(a, b Row) int {
		order := cmp.Or(cmp.Compare(promise(a), promise(b)), cmp.Compare(a.After.Plies, b.After.Plies),
			cmp.Compare(a.After.Positions, b.After.Positions))
		if !forWinner {
			order = -order
		}
		return cmp.Or(order, cmp.Compare(a.SAN, b.SAN))
	})
}
