package tables_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lastpiece/enginepool/tablebase"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

func TestASolutionOutlivesItsTables(t *testing.T) {
	options, target := workbenchtest.WithTables(t, "KvR"), workbenchtest.Ending(t, workbenchtest.IntoRookEnding)
	b := workbenchtest.NewBenchWith(t, options)
	proven := b.Prove(target, search.SolveOptions{})
	if !proven.OnTables || proven.TablesMissing || proven.Stored >= proven.Positions {
		t.Fatalf("got %+v", proven)
	}

	for name, lacking := range map[string]job.Options{"off": {}, "empty": {Tablebase: t.TempDir()}, "others": workbenchtest.WithTables(t, "BvN")} {
		b.RestartWith(lacking)
		if got := b.View(target).Result; got.State != solution.Proven || !got.TablesMissing || got.Plies != proven.Plies {
			t.Errorf("%s: got %+v", name, got)
		}
		if _, err := b.Exporter.Export(t.Context(), target, io.Discard, exporter.Options{Format: format.Certificate}); !errors.Is(err, tables.ErrMissing) {
			t.Errorf("%s: the export gives %v", name, err)
		}
	}

	b.RestartWith(options)
	if got := b.View(target).Result; got.TablesMissing || b.Certificate(target).Plies != proven.Plies {
		t.Errorf("with the tables back: %+v", got)
	}
}

func TestASolvedEndingSaysThatItsTablesAreMissing(t *testing.T) {
	options, target := workbenchtest.WithTables(t, "KvR"), workbenchtest.Ending(t, "7k/8/8/8/8/8/R7/8 w")
	b := workbenchtest.NewBenchWith(t, options)
	b.Prove(target, search.SolveOptions{})
	b.RestartWith(job.Options{})
	if _, err := b.Solutions.Verify(t.Context(), target, nil); !b.View(target).TablesMissing || !errors.Is(err, tables.ErrMissing) {
		t.Errorf("got %+v, and the check gives %v", b.View(target).Result, err)
	}
}

func TestAnExportNamesTheTableThatItLacks(t *testing.T) {
	options := workbenchtest.WithTables(t, "KvP")
	lacking := filepath.Join(options.Tablebase, "KvR"+tablebase.Extension)
	workbenchtest.Must(t, os.Remove(lacking))
	b, target := workbenchtest.NewBenchWith(t, options), workbenchtest.Ending(t, "8/P7/8/8/8/8/8/7k w")
	_, err := b.Exporter.Export(t.Context(), target, io.Discard, exporter.Options{Format: format.Certificate})
	if !errors.Is(err, tables.ErrMissing) || !strings.Contains(err.Error(), lacking) {
		t.Errorf("got %v", err)
	}
}

func TestAProofStoredWholeSurvivesAHoleInTheTables(t *testing.T) {
	options, target := workbenchtest.WithTables(t, "KvP"), workbenchtest.Ending(t, "8/P7/8/8/8/8/8/7k w")
	workbenchtest.Must(t, os.Remove(filepath.Join(options.Tablebase, "KvR"+tablebase.Extension)))
	b := workbenchtest.NewBench(t)
	whole := b.Prove(target, search.SolveOptions{})
	b.RestartWith(options)
	if got := b.Certificate(target).Plies; got != whole.Plies {
		t.Errorf("got %d plies, want %d", got, whole.Plies)
	}
}

func TestTablesAreUsedAsTheyArrive(t *testing.T) {
	options, target := job.Options{Tablebase: filepath.Join(t.TempDir(), "later")}, workbenchtest.Ending(t, workbenchtest.IntoRookEnding)
	b := workbenchtest.NewBenchWith(t, options)
	without := b.Prove(target, search.SolveOptions{})
	workbenchtest.GenerateInto(t, options, "KvR")
	workbenchtest.Eventually(t, "the table is noticed", func() bool { return b.Facts.Tables.Progress().Done == 1 })
	with := b.View(target).Result
	if !with.OnTables || without.OnTables || with.Plies > without.Plies || with.Plies != b.Certificate(target).Plies {
		t.Errorf("got %+v after %+v", with, without)
	}
}

func TestAProofOfAnOpeningOpensTheTablesOnlyWhenItKeepsAsking(t *testing.T) {
	folder, err := tables.Open(workbenchtest.WithTables(t, "KvR").TableConfig())
	workbenchtest.Must(t, err)
	defer func() { workbenchtest.Must(t, folder.Close()) }()
	start, won := workbenchtest.Opening(t, "").Line.Start, workbenchtest.Ending(t, "7k/8/8/8/8/8/R7/8 b").Line.Start
	endgames, used := folder.ForOneSearch(&start)
	for range tables.DeferredProbes {
		if used() != nil || endgames.Probe(&won).Plies != 0 {
			t.Fatal("the tables were opened early")
		}
	}
	if used() == nil || endgames.Probe(&won).Plies == 0 {
		t.Error("the tables stay shut")
	}
	if endgames, used = folder.ForOneSearch(&won); used() == nil || endgames.Probe(&won).Plies == 0 {
		t.Error("the tables are shut in an ending")
	}
}

func TestBackgroundBuildingPausesAndResumes(t *testing.T) {
	b := workbenchtest.NewBenchWith(t, job.Options{Tablebase: t.TempDir()})
	for _, pauseAt := range []int{2, 5} {
		before, first := b.Facts.Tables.Progress(), -1
		ctx, pause := context.WithCancel(t.Context())
		err := b.Facts.Tables.BuildStandard(ctx, func(progress tables.Progress) {
			if first < 0 {
				first = progress.Done
			} else if len(progress.Material) != len("KvK") {
				t.Errorf("%s is built before the tables of two pieces", progress.Material)
			}
			if progress.Done >= pauseAt {
				pause()
			}
		})
		pause()
		if after := b.Facts.Tables.Progress(); !errors.Is(err, context.Canceled) || first != before.Done || after.Done < pauseAt || after.Total != 750 {
			t.Fatalf("got %v, from %+v to %+v", err, before, after)
		}
	}
}

func TestNothingIsBuiltOrHintedWithTablesOff(t *testing.T) {
	b, position := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.IntoRookEnding).Line.Start
	if err := b.Facts.Tables.BuildStandard(t.Context(), nil); err != nil || b.Facts.Tables.Progress() != (tables.Progress{}) {
		t.Errorf("got %v, %+v", err, b.Facts.Tables.Progress())
	}
	if tables.WouldHelp("", &position) || !tables.WouldHelp(t.TempDir(), &position) {
		t.Error("the hint does not follow the choice of a folder")
	}
}

func TestADamagedTableIsReportedAndTheWinFoundWithoutIt(t *testing.T) {
	options, heard := workbenchtest.WithTables(t, "KvR"), make(chan error, 10)
	options.TableDamaged = func(damage error) { heard <- damage }
	path := filepath.Join(options.Tablebase, "KvR"+tablebase.Extension)
	workbenchtest.Must(t, os.Truncate(path, 100))
	b := workbenchtest.NewBenchWith(t, options)
	b.Prove(workbenchtest.Ending(t, workbenchtest.IntoRookEnding), search.SolveOptions{})
	workbenchtest.Eventually(t, "the table is no longer counted", func() bool { return b.Facts.Tables.Progress().Done == 0 })
	if len(heard) != 1 || !strings.Contains((<-heard).Error(), path) {
		t.Error("the file is not named exactly once")
	}
}
