package tables

import (
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
)

var errNoTableFolder = errors.New("no folder is chosen for the endgame tables")

func (f *Folder) limits(progress func(Progress)) tablebase.Options {
	return tablebase.Options{Threads: f.config.Threads, Memory: f.config.Memory, Progress: tableProgress(progress)}
}

// Generate builds the materials' tables and all that they depend on. It keeps the sound ones, so it resumes a stopped run.
func (f *Folder) Generate(ctx context.Context, materials []tablebase.Material, progress func(Progress)) (tablebase.Generated, error) {
	if f.set == nil {
		return tablebase.Generated{}, errNoTableFolder
	}
	return f.set.Generate(ctx, materials, f.limits(progress))
}

// Check holds every entry of the materials' tables to its successors. With no materials it takes every table of the
// variants in the folder, and all that those depend on.
func (f *Folder) Check(ctx context.Context, variants []board.Variant, materials []tablebase.Material, progress func(Progress)) (tablebase.Checked, error) {
	if f.set == nil {
		return tablebase.Checked{}, errNoTableFolder
	}
	if len(materials) == 0 {
		present := slices.DeleteFunc(f.set.Materials(), func(m tablebase.Material) bool { return !slices.Contains(variants, m.Variant()) })
		materials = tablebase.WithDependencies(present...)
	}
	return f.set.Check(ctx, materials, f.limits(progress))
}

// Probe gives a position's value for the side to move, at its clock. Where a table is missing or damaged, the value is
// unknown and lacking names that table. If ctx ends first, it is ctx's error.
func (f *Folder) Probe(ctx context.Context, position *board.Position) (ending enginepool.Ending, lacking error) {
	if f.set == nil {
		return enginepool.Ending{}, nil
	}
	return f.set.Lookup(ctx, position)
}

// WouldHelp reports whether a search from the position could use tables that the chosen folder lacks.
// Someone who has switched them off is not told.
func WouldHelp(path string, position *board.Position) bool {
	if path == "" || position.Outcome() != board.Ongoing {
		return false
	}
	return !newStock(tablebase.Open(path)).Complete(position.Variant())
}
