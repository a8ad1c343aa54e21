package importer_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestACertificateGivesTheSameInPartsAsWhole(t *testing.T) {
	root := workbenchtest.Caged(t)
	// The second shortens the first below their common moves, and the third meets stored wins that are not its own.
	var files []string
	var latest solution.Target
	for _, waits := range []workbenchtest.Dawdling{6, 4, 7} {
		latest = workbenchtest.AtClock(root, board.ClockLimit-workbenchtest.ProofBy(t, root, waits).DTZ)
		files = append(files, workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, latest, waits))))
	}
	var whole []string
	for _, positions := range []int{1 << 20, 7} {
		importer.UseParts(t, positions)
		b := workbenchtest.NewBench(t)
		var said []string
		for _, file := range files {
			imported := b.Take(file, importer.Options{})
			if said = append(said, imported.String()); imported.Rejected > 0 || imported.New+imported.Better <= 7 {
				t.Fatalf("in parts of %d: %s %q", positions, imported, imported.Reasons)
			}
		}
		if state := b.View(latest).State; state != solution.Proven {
			t.Errorf("in parts of %d it is %s at its highest clock", positions, state)
		}
		if b.Audit(); whole == nil {
			whole = append(said, b.Lengths()...)
		} else if diff := cmp.Diff(whole, append(said, b.Lengths()...)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestACertificatesEndingsAreLeftToTheTables(t *testing.T) {
	options, target := workbenchtest.WithTables(t, "KvR"), workbenchtest.Ending(t, workbenchtest.IntoRookEnding)
	friend, b := workbenchtest.NewBenchWith(t, options), workbenchtest.NewBenchWith(t, options)
	friend.Prove(target, search.SolveOptions{})
	proof := friend.Certificate(target)
	imported := b.Take(workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, proof)), importer.Options{})
	if proof.Positions < 2 || imported.New != 1 || imported.Rejected > 0 || b.View(target).Plies != proof.Plies {
		t.Errorf("%d positions, all but the first in the tables: %s", proof.Positions, imported)
	}
}
