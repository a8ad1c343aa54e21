package solverctl

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lastpiece/enginepool/tablebase"
)

// withTables builds tables into a new folder.
func withTables(t *testing.T, names ...string) Options {
	t.Helper()
	options := Options{Tablebase: t.TempDir()}
	generateInto(t, options, names...)
	return options
}

func generateInto(t *testing.T, options Options, names ...string) {
	t.Helper()
	var materials []Material
	for _, name := range names {
		material, err := ParseMaterial(name)
		must(t, err)
		materials = append(materials, material)
	}
	folder, err := OpenTableFolder(options)
	must(t, err)
	_, err = folder.Generate(t.Context(), materials, nil)
	must(t, errors.Join(err, folder.Close()))
}

// White must take the knight, and the rook then hunts the king down.
const intoRookEnding = "7k/8/8/8/8/8/n7/R7 w"

func TestASolutionOutlivesItsTables(t *testing.T) {
	options, target := withTables(t, "KvR"), ending(t, intoRookEnding)
	b := newBenchWith(t, options)
	proven := b.prove(target, SolveOptions{})
	if !proven.OnTables || proven.TablesMissing || proven.Stored >= proven.Positions {
		t.Fatalf("got %+v", proven)
	}

	for name, lacking := range map[string]Options{"off": {}, "empty": {Tablebase: t.TempDir()}, "others": withTables(t, "BvN")} {
		b.restartWith(lacking)
		if got := b.view(target).Result; got.State != Proven || !got.TablesMissing || got.Plies != proven.Plies {
			t.Errorf("%s: got %+v", name, got)
		}
		if _, err := b.Export(t.Context(), target, io.Discard, ExportOptions{Format: Certificate}); !errors.Is(err, ErrTablesMissing) {
			t.Errorf("%s: the export gives %v", name, err)
		}
	}

	b.restartWith(options)
	if got := b.view(target).Result; got.TablesMissing || b.certificate(target).Plies != proven.Plies {
		t.Errorf("with the tables back: %+v", got)
	}
}

func TestASolvedEndingSaysThatItsTablesAreMissing(t *testing.T) {
	options, target := withTables(t, "KvR"), ending(t, "7k/8/8/8/8/8/R7/8 w")
	b := newBenchWith(t, options)
	b.prove(target, SolveOptions{})
	b.restartWith(Options{})
	if _, err := b.Verify(t.Context(), target, nil); !b.view(target).TablesMissing || !errors.Is(err, ErrTablesMissing) {
		t.Errorf("got %+v, and the check gives %v", b.view(target).Result, err)
	}
}

func TestAnExportNamesTheTableThatItLacks(t *testing.T) {
	options := withTables(t, "KvP")
	lacking := filepath.Join(options.Tablebase, "KvR"+tablebase.Extension)
	must(t, os.Remove(lacking))
	b, target := newBenchWith(t, options), ending(t, "8/P7/8/8/8/8/8/7k w")
	_, err := b.Export(t.Context(), target, io.Discard, ExportOptions{Format: Certificate})
	if !errors.Is(err, ErrTablesMissing) || !strings.Contains(err.Error(), lacking) {
		t.Errorf("got %v", err)
	}
}

func TestAProofStoredWholeSurvivesAHoleInTheTables(t *testing.T) {
	options, target := withTables(t, "KvP"), ending(t, "8/P7/8/8/8/8/8/7k w")
	must(t, os.Remove(filepath.Join(options.Tablebase, "KvR"+tablebase.Extension)))
	b := newBench(t)
	whole := b.prove(target, SolveOptions{})
	b.restartWith(options)
	if got := b.certificate(target).Plies; got != whole.Plies {
		t.Errorf("got %d plies, want %d", got, whole.Plies)
	}
}

func TestTablesAreUsedAsTheyArrive(t *testing.T) {
	options, target := Options{Tablebase: filepath.Join(t.TempDir(), "later")}, ending(t, intoRookEnding)
	b := newBenchWith(t, options)
	without := b.prove(target, SolveOptions{})
	generateInto(t, options, "KvR")
	eventually(t, "the table is noticed", func() bool { return b.Tables().Done == 1 })
	with := b.view(target).Result
	if !with.OnTables || without.OnTables || with.Plies > without.Plies || with.Plies != b.certificate(target).Plies {
		t.Errorf("got %+v after %+v", with, without)
	}
}

func TestAProofOfAnOpeningOpensTheTablesOnlyWhenItKeepsAsking(t *testing.T) {
	tables, err := openTables(withTables(t, "KvR"))
	must(t, err)
	defer func() { must(t, tables.close()) }()
	start, won := opening(t, "").Line.Start, ending(t, "7k/8/8/8/8/8/R7/8 b").Line.Start
	endgames, used := tables.forOneSearch(&start)
	for range deferredProbes {
		if used() != nil || endgames.Probe(&won).Plies != 0 {
			t.Fatal("the tables were opened early")
		}
	}
	if used() == nil || endgames.Probe(&won).Plies == 0 {
		t.Error("the tables stay shut")
	}
	if endgames, used = tables.forOneSearch(&won); used() == nil || endgames.Probe(&won).Plies == 0 {
		t.Error("the tables are shut in an ending")
	}
}

func TestBackgroundBuildingPausesAndResumes(t *testing.T) {
	b := newBenchWith(t, Options{Tablebase: t.TempDir()})
	for _, pauseAt := range []int{2, 5} {
		before, first := b.Tables(), -1
		ctx, pause := context.WithCancel(t.Context())
		err := b.BuildTables(ctx, func(progress TableProgress) {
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
		if after := b.Tables(); !errors.Is(err, context.Canceled) || first != before.Done || after.Done < pauseAt || after.Total != tablebase.StandardTables {
			t.Fatalf("got %v, from %+v to %+v", err, before, after)
		}
	}
}

func TestNothingIsBuiltOrHintedWithTablesOff(t *testing.T) {
	b, position := newBench(t), ending(t, intoRookEnding).Line.Start
	if err := b.BuildTables(t.Context(), nil); err != nil || b.Tables() != (TableProgress{}) {
		t.Errorf("got %v, %+v", err, b.Tables())
	}
	if TablesWouldHelp(Options{}, &position) || !TablesWouldHelp(Options{Tablebase: t.TempDir()}, &position) {
		t.Error("the hint does not follow the choice of a folder")
	}
}

func TestADamagedTableIsReportedAndTheWinFoundWithoutIt(t *testing.T) {
	options, heard := withTables(t, "KvR"), make(chan error, 10)
	options.TableDamaged = func(damage error) { heard <- damage }
	path := filepath.Join(options.Tablebase, "KvR"+tablebase.Extension)
	must(t, os.Truncate(path, 100))
	b := newBenchWith(t, options)
	b.prove(ending(t, intoRookEnding), SolveOptions{})
	eventually(t, "the table is no longer counted", func() bool { return b.Tables().Done == 0 })
	if len(heard) != 1 || !strings.Contains((<-heard).Error(), path) {
		t.Error("the file is not named exactly once")
	}
}
