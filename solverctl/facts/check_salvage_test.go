package facts_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"maps"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/search"
)

// damageBlobs edits the stored blobs behind the store's back, and opens the file again.
func damageBlobs(b *workbenchtest.Bench, edit func(id int, blob []byte)) {
	file, err := sql.Open("sqlite3", b.Facts.DB.Path())
	workbenchtest.Must(b.T, err)
	var last int
	workbenchtest.Must(b.T, file.QueryRow("SELECT max(id) FROM blocks").Scan(&last))
	for id := range last + 1 {
		var blob []byte
		if file.QueryRow("SELECT content FROM blocks WHERE id = ?", id).Scan(&blob) == nil {
			edit(id, blob)
			_, err := file.Exec("UPDATE blocks SET content = ? WHERE id = ?", blob, id)
			workbenchtest.Must(b.T, err)
		}
	}
	workbenchtest.Must(b.T, file.Close())
	b.Restart()
}

// winsAndEdges gives each position's shortest win without its gate, which a repair changes.
func winsAndEdges(b *workbenchtest.Bench) (wins map[board.Key]proof.Win, edges []db.Edge) {
	wins = map[board.Key]proof.Win{}
	workbenchtest.Must(b.T, b.Facts.DB.View(b.T.Context(), func(tx *db.Tx) error {
		tx.Facts().EachFact(func(key board.Key, ws []proof.Win) {
			ws[0].Gate = 0
			wins[key] = ws[0]
		})
		edges = tx.Facts().EdgesTo(slices.Collect(maps.Keys(wins))...)
		return nil
	}))
	return wins, edges
}

func TestCheckKeepsNothingWrongOfADamagedBlob(t *testing.T) {
	// The offsets count from the start of a position's only win, which its edges follow.
	const index = -1
	for name, offset := range map[string]int{"index": index, "length": 2, "trust": 6, "edge's move": 9, "edge's parent": 10} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := workbenchtest.NewBench(t)
			b.Prove(workbenchtest.Opening(t, workbenchtest.WonByForce), search.SolveOptions{})
			workbenchtest.Must(t, b.Facts.DB.Update(t.Context(), func(tx *db.Tx) error {
				tx.Sweep(func(board.Key) bool { return true })
				return nil
			}))
			wins, edges := winsAndEdges(b)
			win := wins[edges[0].Child]
			stored := binary.BigEndian.AppendUint32(nil, uint32(win.Move)<<16|uint32(win.Plies))
			done := false
			damageBlobs(b, func(id int, blob []byte) {
				// The sweep has left one run, which starts with an index.
				if at := bytes.Index(blob, stored); id > 0 && !done && (at >= 0 || offset == index) {
					blob[max(at+offset, 0)] ^= 1
					done = true
				}
			})
			if found := check(b, facts.CheckOptions{DryRun: true}); found.Unreadable != 1 || len(found.Damage) > 0 {
				t.Fatalf("the dry run gives %+v", found)
			}
			if repaired := check(b, facts.CheckOptions{}); repaired.Copy == "" || len(repaired.Wrong) > 0 || repaired.Reopened > 0 {
				t.Errorf("the repair gives %+v", repaired)
			}
			b.Restart()
			if winsNow, edgesNow := winsAndEdges(b); !maps.Equal(winsNow, wins) || !slices.Equal(edgesNow, edges) {
				t.Errorf("the wins or edges have changed: there were %d and %d, and are %d and %d", len(wins), len(edges), len(winsNow), len(edgesNow))
			}
			if again := check(b, facts.CheckOptions{}); !again.Sound() {
				t.Errorf("a second check gives %+v", again)
			}
		})
	}
}

func TestAnEdgeWithAnIllegalMoveIsNotPlayed(t *testing.T) {
	b, child := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w")
	// The rook would give itself up on a2, but it must capture on h1.
	parent := workbenchtest.Ending(t, "8/8/8/8/8/8/1r6/R6n w").Line.End()
	b.Change(func(l *facts.Ledger) {
		key := new(child.Line.End()).Key()
		l.Tx.Facts().PutEdges([]db.Edge{{Child: key, Parent: parent.Key(), Move: workbenchtest.MoveIn(t, child, "Ra2")}})
	})
	b.Prove(child, search.SolveOptions{})
	if wins, _ := winsAndEdges(b); wins[parent.Key()].Plies > 0 {
		t.Errorf("the parent has the win %+v", wins[parent.Key()])
	}
}
