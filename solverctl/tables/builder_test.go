package tables_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

func filesIn(t *testing.T, folder string) (names []string) {
	files, err := os.ReadDir(folder)
	workbenchtest.Must(t, err)
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

func TestATableIsDueOnceItHasCostMoreToDoWithout(t *testing.T) {
	const disk, memory enginepool.Bytes = 1 << 20, 1 << 30
	path, position := t.TempDir(), workbenchtest.Ending(t, "8/8/8/8/8/2K5/8/r7 b").Line.Start
	folder, err := tables.Open(tables.Config{Path: path})
	workbenchtest.Must(t, err)
	defer func() { workbenchtest.Must(t, folder.Close()) }()
	material, _ := tablebase.MaterialOf(&position)
	cost, size := material.Cost()
	after := func(nodes int64, disk, memory enginepool.Bytes) *tables.Builder {
		builder := folder.NewBuilder(disk, memory)
		for range nodes {
			builder.Probe(&position)
		}
		return builder
	}
	repaid := int64(cost/tables.NodeTime) + 1
	for name, builder := range map[string]*tables.Builder{
		"too early": after(repaid-1, disk, memory), "no disk": after(repaid, size-1, memory), "no memory": after(repaid, disk, material.Memory()-1),
	} {
		if due, found := builder.Due(); found {
			t.Errorf("%s, and %v is due", name, due.Material)
		}
	}

	tight := after(repaid, size, memory)
	if err := tight.Build(t.Context(), material, 1, func(tables.Progress) {}); err == nil || !strings.Contains(err.Error(), "disk limit") || len(filesIn(t, path)) > 0 {
		t.Fatalf("a file above its estimate gives %v, and leaves %q", err, filesIn(t, path))
	}
	if _, found := tight.Due(); found {
		t.Error("a table that did not fit is due again")
	}

	builder := after(repaid, disk, memory)
	if due, found := builder.Due(); !found || due.Material != material {
		t.Fatalf("got %+v", due)
	}
	workbenchtest.Must(t, builder.Build(t.Context(), material, 1, func(tables.Progress) {}))
	if _, found := builder.Due(); found || builder.Probe(&position).Result != enginepool.EndingWin {
		t.Error("the table is not in use")
	}
}

func TestARunBuildsTablesIfItIsGivenDisk(t *testing.T) {
	options := job.Options{Tablebase: t.TempDir(), Threads: 1}
	if workbenchtest.NewBenchWith(t, options).Runners.TableBuilder() != nil {
		t.Error("it may build tables unasked")
	}
	options.TableDisk = 1 << 20
	// Without a table, the search would play this out to the 50-move rule in every way.
	b, target := workbenchtest.NewBenchWith(t, options), workbenchtest.Ending(t, "7k/8/8/8/8/8/8/K7 w")
	b.Runners.Options.Memory = job.DefaultMemory
	got := b.Solve(target, search.SolveOptions{Budgets: job.BudgetsFor(1 << 12)})
	if built := filesIn(t, options.Tablebase); got.State != solution.Refuted || !slices.Equal(built, []string{"KvK.dtw"}) {
		t.Errorf("it has built %q, and found %+v", built, got)
	}
}
