package search

import (
	"context"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/tables"
)

// tableTask builds an endgame table beside the search, if one has become due.
func (d *dispatch) tableTask() *task {
	// The threads wait while the tables are weighed, so that is done ever more rarely.
	builder, next := d.Runners.TableBuilder(), d.tablesWeighed+max(d.Budgets.Patience, d.tablesWeighed/16)
	if builder == nil || d.nodes() < next || !d.goals.haveWork() || slices.ContainsFunc(d.running, (*task).isBuilding) {
		return nil
	}
	d.tablesWeighed = d.nodes()
	due, found := builder.Due()
	if !found {
		return nil
	}
	d.report.Log(job.Detail, board.Line{}, "building the table %v, in whose materials %s nodes have been spent", due.Material, inWords(due.Nodes))
	// With a goal of its own, no news of a position interrupts it.
	line := board.Line{Start: board.Start(due.Material.Variant())}
	return &task{at: &step{node: new(node), goal: &goal{kind: solving, line: line}, position: line.Start}, activity: building, table: due.Material}
}

func (t *task) isBuilding() bool { return t.activity == building }

// buildTable cannot fail the run, which does without.
func (t *task) buildTable(ctx context.Context) {
	err := t.Runners.TableBuilder().Build(ctx, t.table, t.threads, func(progress tables.Progress) { t.built.Store(&progress) })
	if err != nil && ctx.Err() == nil {
		t.Runners.Warn(fmt.Sprintf("going on without more tables: %v", err))
	}
}

func (t *task) tableStanding() string {
	if progress := t.built.Load(); progress != nil {
		return fmt.Sprintf("%s, file %d of %d", progress.Material, progress.Done+1, progress.Total)
	}
	return t.table.String()
}
