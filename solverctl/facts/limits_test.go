package facts_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/spill"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

// spillingWaits give a proof that is larger than what always stays in memory.
const spillingWaits workbenchtest.Dawdling = 12

func TestNoJobDependsOnItsMemory(t *testing.T) {
	root := workbenchtest.Caged(t)
	certificate := workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, root, spillingWaits)))
	results := func(memory job.Options) (said []string) {
		note := func(result any, err error) {
			t.Helper()
			workbenchtest.Must(t, err)
			said = append(said, fmt.Sprintf("%+v", result))
		}
		open := func() *workbenchtest.Bench {
			b := &workbenchtest.Bench{T: t}
			b.Open(filepath.Join(t.TempDir(), "test.db"), job.Options{})
			t.Cleanup(func() { workbenchtest.Must(t, b.Close()) })
			b.Facts.Limits = memory.SpillLimits(b.Facts.DB.Path())
			return b
		}
		first, second, exported := open(), open(), filepath.Join(t.TempDir(), "again.txt")
		note(first.Take(certificate, importer.Options{}).New, nil)
		note(second.Take(first.Facts.DB.Path(), importer.Options{}).New, nil)
		note(second.Solutions.Verify(t.Context(), root, nil))
		note(second.Exporter.ExportFile(t.Context(), root, exported, exporter.Options{Format: format.Certificate}))
		note(os.ReadFile(exported))
		note(solution.VerifyFile(t.Context(), exported, second.Facts.Limits, nil))
		audited, err := audit.File(t.Context(), exported, memory, audit.Options{})
		note(audited.Report, err)
		note(second.Facts.Check(t.Context(), facts.CheckOptions{}))
		// An import writes in turns of a fixed time, so the file's size varies.
		cleaning, err := second.Facts.CleanUp(t.Context(), true, nil)
		note([]board.Positions{cleaning.Dropped, cleaning.Kept}, err)
		return said
	}
	want := results(job.Options{})
	for i, got := range results(job.Options{Memory: 4}) {
		if got != want[i] {
			t.Errorf("result %d is %.300s, and with enough memory %.300s", i, got, want[i])
		}
	}
}

func TestCheckAndCleanUpOnACopyThatOutgrowsItsMemory(t *testing.T) {
	const waits workbenchtest.Dawdling = 18
	b, root := workbenchtest.NewBench(t), workbenchtest.Caged(t)
	take := func(waits workbenchtest.Dawdling) board.Positions {
		replayed := workbenchtest.ProofBy(t, root, waits)
		b.Take(workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, replayed)), importer.Options{})
		return replayed.Positions
	}
	positions, folder := take(waits), t.TempDir()

	t.Run("a failed temporary file cleans nothing away", func(t *testing.T) {
		missing := filepath.Join(folder, "missing")
		t.Setenv("TMPDIR", missing)
		t.Setenv("TMP", missing)
		roomy := b.Facts.Limits
		b.Facts.Limits = spill.Limits{Bytes: 1, Folder: missing}
		if _, err := b.Facts.CleanUp(t.Context(), false, nil); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("got %v", err)
		}
		b.Facts.Limits = roomy
		if verdict, err := b.Solutions.Verify(t.Context(), root, nil); err != nil || verdict.Positions != positions {
			t.Errorf("afterwards: %+v, %v", verdict, err)
		}
	})

	b.Facts.Limits = spill.Limits{Bytes: 1, Folder: folder}
	var counted []string
	progress := func(stage string, positions board.Positions) {
		if positions > 0 {
			counted = slices.Compact(append(counted, stage))
		}
	}
	if checkup, err := b.Facts.Check(t.Context(), facts.CheckOptions{Progress: progress}); err != nil || !checkup.Sound() || checkup.Positions != positions {
		t.Errorf("a check of %d positions: %+v, %v", positions, checkup, err)
	}
	if cleaning := cleanUp(b, true); cleaning.Kept != positions || cleaning.Dropped > 0 {
		t.Errorf("a dry run on %d positions: %+v", positions, cleaning)
	}
	shorter := take(2)
	if cleaning, err := b.Facts.CleanUp(t.Context(), false, progress); err != nil || cleaning.Kept != shorter {
		t.Errorf("a clean-up down to %d positions: %+v, %v", shorter, cleaning, err)
	}
	if want := []string{"looking for damage", "reading", "checking", "reading", "following the solutions", "dropping the rest"}; !slices.Equal(counted, want) {
		t.Errorf("the stages with a count are %q, want %q", counted, want)
	}
}

func TestABookDoesNotDependOnItsMemory(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "1. e3 Na6")
	b.Prove(target, search.SolveOptions{})
	for _, trim := range []bool{false, true} {
		var books [2]bytes.Buffer
		for i, limits := range []spill.Limits{{}, {Bytes: 1, Folder: t.TempDir()}} {
			b.Facts.Limits = limits
			_, err := b.Exporter.Export(t.Context(), target, &books[i], exporter.Options{Format: format.Book, Trim: trim})
			workbenchtest.Must(t, err)
		}
		if books[0].Len() == 0 || !bytes.Equal(books[0].Bytes(), books[1].Bytes()) {
			t.Errorf("trimmed %v: %d bytes, and with enough memory %d", trim, books[1].Len(), books[0].Len())
		}
	}
}
