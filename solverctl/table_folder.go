package solverctl

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
)

type (
	// A Material names an endgame table.
	Material = tablebase.Material
	// GeneratedTables says what TableFolder.Generate did.
	GeneratedTables = tablebase.Generated
	// CheckedTables says what TableFolder.Check found.
	CheckedTables = tablebase.Checked
)

const (
	// StandardTablePieces is the most pieces in the standard set of tables.
	StandardTablePieces = tablebase.StandardPieces
	// DefaultTableMemory is what building or checking tables may use unless told otherwise.
	DefaultTableMemory = tablebase.DefaultMemory
)

// ErrTableTooLarge is returned, before any work is done, for a table that needs more memory than is allowed.
var ErrTableTooLarge = tablebase.ErrTooLarge

// ParseMaterial reads a table's name, such as "KRvP".
func ParseMaterial(name string) (Material, error) { return tablebase.ParseMaterial(name) }

// MaterialsUpTo lists every table of at most that many pieces.
func MaterialsUpTo(pieces int) []Material { return tablebase.UpTo(pieces) }

// A TableFolder is the endgame tables on their own, without a database.
type TableFolder struct {
	tables  *tables
	options Options
}

// OpenTableFolder opens options.Tablebase, which need not exist. Memory limits building and checking.
func OpenTableFolder(options Options) (*TableFolder, error) {
	tables, err := openTables(options)
	if err != nil {
		return nil, err
	}
	return &TableFolder{tables, options}, nil
}

// Close releases the files. Calls in progress must have returned.
func (f *TableFolder) Close() error { return f.tables.close() }

var errNoTableFolder = errors.New("no folder is chosen for the endgame tables")

func (f *TableFolder) limits(progress func(TableProgress)) tablebase.Options {
	return tablebase.Options{Threads: f.options.Threads, Memory: f.options.Memory, Progress: tableProgress(progress)}
}

// Generate builds the materials' tables and all that they depend on. It keeps the sound ones, so it resumes a stopped run.
func (f *TableFolder) Generate(ctx context.Context, materials []Material, progress func(TableProgress)) (GeneratedTables, error) {
	if f.tables.set == nil {
		return GeneratedTables{}, errNoTableFolder
	}
	return f.tables.set.Generate(ctx, materials, f.limits(progress))
}

// Check holds every entry of the materials' tables to its successors. With no materials it takes every table in the
// folder, and all that those depend on.
func (f *TableFolder) Check(ctx context.Context, materials []Material, progress func(TableProgress)) (CheckedTables, error) {
	if f.tables.set == nil {
		return CheckedTables{}, errNoTableFolder
	}
	if len(materials) == 0 {
		materials = tablebase.WithDependencies(f.tables.set.Materials()...)
	}
	return f.tables.set.Check(ctx, materials, f.limits(progress))
}

// Probe gives a position's value for the side to move, at its clock. Where a table is missing or damaged, the value is
// unknown and lacking names that table. If ctx ends first, it is ctx's error.
func (f *TableFolder) Probe(ctx context.Context, position *board.Position) (ending enginepool.Ending, lacking error) {
	if f.tables.set == nil {
		return enginepool.Ending{}, nil
	}
	return f.tables.set.Lookup(ctx, position)
}

// TablesWouldHelp reports whether a search from the position could use tables that the chosen folder lacks.
// Someone who has switched them off is not told.
func TablesWouldHelp(options Options, position *board.Position) bool {
	if options.Tablebase == "" || position.Variant() != board.Antichess || position.Outcome() != board.Ongoing {
		return false
	}
	return (&tables{set: tablebase.Open(options.Tablebase)}).countStock().standard < tablebase.StandardTables
}
