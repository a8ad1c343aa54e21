// Package replies is a solution at a glance: a row for each of the defender's first choices, as published results have.
package replies

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/solution"
)

// A Service reads the tables of one database, and keeps their marks.
type Service struct{ Facts *facts.Store }

// A Table has no replies until the winner has a first move.
type Table struct {
	// At is where the defender first has a choice, or has the last defence before the game ends.
	At solution.Target
	// Replies come the toughest first.
	Replies []Reply
}

// A Reply is a row of the table.
type Reply struct {
	Line board.Line
	solution.Row
	// Spent includes the time of the solutions whose root the reply is.
	Spent time.Duration
	// Forecast is zero unless the reply is open and has been searched.
	Forecast openwork.Forecast
	// Target is the move number that a person wants to beat, or zero.
	Target board.MoveNumber
	// Earlier is nil unless the reply was there when the last run started.
	Earlier *db.ReplyStanding
}

// Answer is the winner's move in SAN, or empty while there is none.
func (r Reply) Answer() string {
	if position := r.Line.End(); position.IsLegal(r.After.Move) {
		return position.SAN(r.After.Move)
	}
	return ""
}

// Standing is what Earlier is compared with.
func (r Reply) Standing() db.ReplyStanding {
	standing := db.ReplyStanding{Answer: r.After.Move, Plies: r.After.AssumedPlies, Closed: r.After.State.Closed(), Left: r.Left}
	if standing.Closed {
		standing.Plies = r.After.Plies
	}
	return standing
}

// Read walks no solution: sizes are those last counted.
func (w *Service) Read(ctx context.Context, sol record.Solution) (table Table, err error) {
	err = w.Facts.Read(ctx, func(l *facts.Ledger) error {
		table = tableOf(l, sol)
		return nil
	})
	return table, err
}

func tableOf(l *facts.Ledger, sol record.Solution) Table {
	scope := solution.ScopeIn(l, sol, sol.Winner)
	at, rows := firstChoice(scope)
	table, stored := Table{At: at}, l.Tx.Solutions()
	others := stored.All()
	for _, row := range rows {
		reply := Reply{Line: at.Line.Then(row.Move), Row: row}
		key := new(reply.Line.End()).Key()
		reply.Spent = stored.ReplyTime(sol.ID, key)
		reply.Target, reply.Earlier = stored.ReplyMarks(sol.ID, key)
		if row.After.State == solution.Open {
			work, _ := l.Tx.Search().Work(key, sol.Winner)
			reply.Forecast = openwork.ForecastOf(work.Effort, work.Left)
		}
		for _, other := range others {
			if other.Winner == sol.Winner && board.SameLine(other.Root, reply.Line) {
				reply.Spent += other.Spent
			}
		}
		table.Replies = append(table.Replies, reply)
	}
	return table
}

func firstChoice(s *solution.Scope) (choice solution.Target, rows []solution.Row) {
	for target := solution.TargetOf(s.Solution); len(rows) < 2; {
		position := target.Line.End()
		view := s.View(position)
		if position.Turn() != s.Winner && len(view.Rows) > 0 {
			choice, rows = target, view.Rows
		}
		switch {
		case len(view.Rows) == 1:
			target = target.Then(view.Rows[0].Move)
		case view.Move != board.NoMove:
			target = target.Then(view.Move)
		default:
			return choice, rows
		}
	}
	return choice, rows
}

// NoteStart keeps how each reply of a solution stands, for a run that is about to start.
func (w *Service) NoteStart(ctx context.Context, target solution.Target) error {
	return w.Facts.Write(ctx, func(l *facts.Ledger) error {
		sol, err := solution.Of(l, target)
		if err != nil || sol.ID == 0 {
			return err
		}
		for _, reply := range tableOf(l, sol).Replies {
			l.Tx.Solutions().PutEarlier(sol.ID, new(reply.Line.End()).Key(), reply.Standing())
		}
		return nil
	})
}

// SetTarget gives a reply a move number to beat, or with zero none.
func (w *Service) SetTarget(ctx context.Context, sol record.SolutionID, reply board.Line, target board.MoveNumber) error {
	return w.Facts.DB.Update(ctx, func(tx *db.Tx) error {
		tx.Solutions().PutTarget(sol, new(reply.End()).Key(), target)
		return nil
	})
}
