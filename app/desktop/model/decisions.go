package model

import (
	"context"
	"maps"
	"slices"
	"strings"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// Decisions records what people decide, and holds it all, the latest first.
type Decisions struct {
	m                     *Model
	All                   []record.Decision
	notes                 map[notePlace]bool
	feed                  Loader
	Changed, NotesChanged Signal
}

// HasNote reports whether a position of the cursor's solution has one.
func (d *Decisions) HasNote(position board.Position) bool {
	key, c := position.Key(), d.m.Nav.Cursor
	return d.notes[notePlace{key, c.Winner, c.Solution.ID}] || d.notes[notePlace{key, c.Winner, 0}]
}

// Decide records a ruling on a position. One that calls for work starts the solve if it is not running.
func (d *Decisions) Decide(at Cursor, ruling review.Ruling) {
	target := at.Target()
	Change(d.m.File, "The decision was not recorded", func(ctx context.Context, bench *solverctl.Workbench) (record.Decision, error) {
		return bench.Review.Decide(ctx, target, ruling)
	}, func(decision record.Decision) {
		d.m.Notices.Offer("Recorded: "+display.Decision(decision)+".", "Undo", func() { d.Undo(decision.ID) })
		if d.m.Runs.Current != nil {
			d.m.Runs.Current.notified = false
		}
		if ruling.Action != record.Note && ruling.Action != record.Skip {
			d.m.Runs.Add(Goal{Kind: Solving, Target: at.Root()})
		}
	})
}

func (d *Decisions) Approve() {
	if d.m.Nav.steerable() {
		d.Decide(d.m.Nav.Cursor, review.Ruling{Action: record.Approve})
	}
}

func (d *Decisions) MoreTime() { d.Decide(d.m.Nav.Cursor, review.Ruling{Action: record.MoreTime}) }

func (d *Decisions) Override(at Cursor, move board.Move) {
	d.Decide(at, review.Ruling{Action: record.Override, Move: move})
	d.m.Nav.Visit(at.After(move))
}

// UndoHere takes back the latest decision on the board's position, or with none there the latest of all.
func (d *Decisions) UndoHere() {
	d.m.Nav.WithView(func(view solution.View) {
		var id record.DecisionID
		if len(view.Decisions) > 0 {
			id = view.Decisions[len(view.Decisions)-1].ID
		}
		d.Undo(id)
	})
}

func (d *Decisions) Undo(id record.DecisionID) {
	Change(d.m.File, "Nothing was undone", func(ctx context.Context, bench *solverctl.Workbench) (record.Decision, error) {
		return bench.Review.Undo(ctx, id)
	}, func(undone record.Decision) {
		d.m.Notices.Say("Undone: " + display.Decision(undone) + " at " + display.LineTail(undone.Line) + ".")
	})
}

// UndoImports takes back the decisions of some imports. A zero ID stands for the latest that brought any.
func (d *Decisions) UndoImports(ids ...record.ImportID) {
	Change(d.m.File, "Nothing was undone", func(ctx context.Context, bench *solverctl.Workbench) (texts []string, _ error) {
		for _, id := range slices.Backward(ids) {
			undone, err := bench.Importer.Undo(ctx, id)
			if err != nil {
				return nil, err
			}
			texts = append(texts, display.Counted(undone.Decisions, "decision")+" of "+undone.File)
		}
		return texts, nil
	}, func(texts []string) { d.m.Notices.Say("Undone: " + strings.Join(texts, ", ") + ". Proofs stay.") })
}

func (d *Decisions) RequestHere() { d.Request(d.m.Nav.Cursor.Target()) }

// Request puts a position at the front of the work. A solve that is running answers it; otherwise a job of its own does.
func (d *Decisions) Request(target solution.Target) {
	Change(d.m.File, "The analysis was not requested", func(ctx context.Context, bench *solverctl.Workbench) (record.Request, error) {
		return bench.Review.RequestAnalysis(ctx, target)
	}, func(request record.Request) {
		d.m.Notices.Offer("Requested: "+display.Request(request)+".", "Show queue", d.m.window.ShowProgress)
		if d.m.Runs.Current == nil || d.m.Runs.Current.Kind == Shortening {
			d.m.Runs.Add(Goal{Kind: Answering, Target: target})
		}
	})
}

// load leaves the undos out, which show on what they undo.
func (d *Decisions) load() {
	Load(d.m.File, &d.feed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]record.Decision, error) {
		return bench.Review.Decisions(ctx)
	}, func(all []record.Decision) {
		d.All = slices.DeleteFunc(all, func(decision record.Decision) bool { return decision.Action == record.Undo })
		slices.Reverse(d.All)
		d.Changed.Fire()
		notes := map[notePlace]bool{}
		for _, decision := range d.All {
			if decision.Action == record.Note && !decision.Undone {
				position := decision.Line.End()
				notes[notePlace{position.Key(), decision.Winner, decision.Solution}] = true
			}
		}
		if !maps.Equal(notes, d.notes) {
			d.notes = notes
			d.NotesChanged.Fire()
		}
	})
}

// A notePlace is where a note was left. One with no solution holds in all.
type notePlace struct {
	key      board.Key
	winner   board.Color
	solution record.SolutionID
}
