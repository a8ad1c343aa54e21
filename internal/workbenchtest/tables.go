package workbenchtest

import (
	"errors"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/tables"
)

// WithTables builds tables into a new folder. Their names are those of their files, as in "atomic-KQvK".
func WithTables(t *testing.T, names ...string) job.Options {
	t.Helper()
	options := job.Options{Tablebase: t.TempDir()}
	GenerateInto(t, options, names...)
	return options
}

func GenerateInto(t *testing.T, options job.Options, names ...string) {
	t.Helper()
	var materials []tablebase.Material
	for _, name := range names {
		variant := board.Antichess
		name, isAtomic := strings.CutPrefix(name, "atomic-")
		if isAtomic {
			variant = board.Atomic
		}
		material, err := tablebase.ParseMaterial(variant, name)
		Must(t, err)
		materials = append(materials, material)
	}
	folder, err := tables.Open(options.TableConfig())
	Must(t, err)
	_, err = folder.Generate(t.Context(), materials, nil)
	Must(t, errors.Join(err, folder.Close()))
}

// IntoRookEnding has White take the knight, and the rook then hunts the king down.
const IntoRookEnding = "7k/8/8/8/8/8/n7/R7 w"
