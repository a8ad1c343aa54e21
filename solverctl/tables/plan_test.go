package tables_test

import (
	"slices"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/tables"
)

func TestAPlanNamesTheTablesThatASearchLacks(t *testing.T) {
	folder, err := tables.Open(workbenchtest.WithTables(t, "BvN").TableConfig())
	workbenchtest.Must(t, err)
	defer func() { workbenchtest.Must(t, folder.Close()) }()
	plan := func(budget time.Duration) tables.Plan {
		planned, err := folder.PlanFor(t.Context(), workbenchtest.Ending(t, workbenchtest.IntoRookEnding).Line.Start, board.White, time.Minute, budget)
		workbenchtest.Must(t, err)
		return planned
	}
	first := plan(time.Minute)
	if len(first.Tables) == 0 || first.Tables[0].Material.String() != "KvR" || first.Tables[0].Files != 1 || first.Tables[0].Nodes < first.Nodes/4 {
		t.Fatalf("got %+v", first)
	}
	if tight := plan(first.Tables[0].Time - 1); len(tight.Tables) > 0 {
		t.Errorf("beyond the budget: got %+v", tight)
	}

	_, err = folder.Generate(t.Context(), first.Materials()[:1], nil)
	workbenchtest.Must(t, err)
	if second := plan(time.Minute); second.Nodes >= first.Nodes || slices.Contains(second.Materials(), first.Tables[0].Material) {
		t.Errorf("with the table built: got %+v", second)
	}
}
