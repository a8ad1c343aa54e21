package tables_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/tables"
)

func TestAnAtomicSolutionRestsOnItsOwnVariantsTables(t *testing.T) {
	// The rook and the knight explode, and the queen then mates.
	start, err := board.ParseFEN(board.Atomic, "8/8/4k3/8/8/n7/8/R1Q4K w")
	workbenchtest.Must(t, err)
	b, target := workbenchtest.NewBenchWith(t, workbenchtest.WithTables(t, "atomic-KQvK")), workbenchtest.TargetAfter(t, start, "Rxa3")
	target.Winner = board.White
	proven := b.Prove(target, search.SolveOptions{})
	if !proven.OnTables || proven.TablesMissing || proven.Stored != 0 || b.Certificate(target).Plies != proven.Plies {
		t.Fatalf("got %+v", proven)
	}

	b.RestartWith(workbenchtest.WithTables(t, "KQvK"))
	const command = "lastpiece tablebase generate --variant atomic"
	if got := b.View(target).Result; !got.TablesMissing || got.TablesCommand != command {
		t.Errorf("with the antichess table of that name: got %+v", got)
	}
	_, err = b.Exporter.Export(t.Context(), target, io.Discard, exporter.Options{Format: format.Certificate})
	if !errors.Is(err, tables.ErrMissing) || !strings.Contains(err.Error(), command) {
		t.Errorf("the export gives %v", err)
	}
}
