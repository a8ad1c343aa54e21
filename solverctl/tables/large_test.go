//go:build !race

package tables_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
)

// Black must take the knight and White must take back, which leaves four queens against one.
const intoFiveQueens = "2q5/8/7q/8/8/2N5/QQ6/QQ6 b"

func TestAnyMixOfTablesIsSound(t *testing.T) {
	with, target := workbenchtest.WithTables(t, "QQQQvQ"), workbenchtest.Ending(t, intoFiveQueens)
	without := workbenchtest.WithTables(t, "QQQvQ")
	inFiveQueens := workbenchtest.Ending(t, "1Q1Q4/7Q/8/1Q6/8/5q2/8/8 w").Line.Start
	const command = "lastpiece tablebase generate QQQQvQ"

	t.Run("a solution names the table that it lacks", func(t *testing.T) {
		b := workbenchtest.NewBenchWith(t, with)
		proven := b.Prove(target, search.SolveOptions{})
		if !proven.OnTables || proven.TablesMissing || !hasExactLength(b, target) {
			t.Fatalf("got %+v", proven)
		}
		for name, lacking := range map[string]job.Options{"off": {}, "smaller": without} {
			b.RestartWith(lacking)
			if got := b.View(target).Result; got.State != solution.Proven || !got.TablesMissing || got.TablesCommand != command {
				t.Errorf("%s: got %+v", name, got)
			}
			_, err := b.Exporter.Export(t.Context(), target, io.Discard, exporter.Options{Format: format.Certificate})
			if !errors.Is(err, tables.ErrMissing) || !strings.Contains(err.Error(), command) {
				t.Errorf("%s: the export gives %v", name, err)
			}
			if lines, err := b.Solutions.LongestLines(t.Context(), target, 1); !errors.Is(err, tables.ErrMissing) {
				t.Errorf("%s: the longest lines are %v, with %v", name, lines, err)
			}
		}
		b.RestartWith(with)
		if got := b.View(target).Result; got.TablesMissing || b.Certificate(target).Plies != proven.Plies {
			t.Errorf("with the table back: %+v", got)
		}
	})

	t.Run("a guide names the table that its lines end in", func(t *testing.T) {
		source, path := workbenchtest.NewBenchWith(t, with), filepath.Join(t.TempDir(), "guide.txt")
		source.Prove(target, search.SolveOptions{})
		_, err := source.Exporter.ExportFile(t.Context(), target, path, exporter.Options{Format: format.Guide})
		workbenchtest.Must(t, err)
		for name, c := range map[string]struct {
			options job.Options
			target  solution.Target
			warns   bool
		}{
			"without it":       {without, target, true},
			"with it":          {with, target, false},
			"another position": {without, workbenchtest.Ending(t, "8/p7/8/p7/8/8/P7/7K b - - 0 1"), false},
		} {
			var warned bool
			watcher := job.Watcher{Log: func(e job.Event) { warned = warned || e.Kind == job.Warning && strings.Contains(e.Text, command) }}
			workbenchtest.NewBenchWith(t, c.options).Solve(c.target, search.SolveOptions{Guides: []string{path}, Watcher: watcher})
			if warned != c.warns {
				t.Errorf("%s: warned is %t", name, warned)
			}
		}
	})

	t.Run("a new table makes only its own material's lengths unsure", func(t *testing.T) {
		b, other := workbenchtest.NewBenchWith(t, without), workbenchtest.Ending(t, "2q5/8/7q/8/8/2N5/RQ6/QQ6 b")
		b.Prove(other, search.SolveOptions{})
		b.RestartWith(with)
		if !hasExactLength(b, other) {
			t.Error("a table of another material turns the exact length off")
		}
		b.RestartWith(without)
		b.Prove(target, search.SolveOptions{})
		b.RestartWith(with)
		if hasExactLength(b, target) {
			t.Error("the stored length is trusted, although a table has taken the place of a stored win")
		}
	})

	t.Run("a win names a table that has only just arrived", func(t *testing.T) {
		filling := job.Options{Tablebase: t.TempDir()}
		workbenchtest.Must(t, os.CopyFS(filling.Tablebase, os.DirFS(without.Tablebase)))
		// Any file of five pieces has such positions probed.
		workbenchtest.SavedAs(t, filepath.Join(filling.Tablebase, "KKKKvK.dtw"), "")
		workbenchtest.NewBenchWith(t, filling).Change(func(l *facts.Ledger) {
			workbenchtest.Must(t, os.Link(filepath.Join(with.Tablebase, "QQQQvQ.dtw"), filepath.Join(filling.Tablebase, "QQQQvQ.dtw")))
			if win, won := l.WinAt(&inFiveQueens, board.White, proof.Proven); !won || win.Basis&proof.OnLargeTables == 0 {
				t.Errorf("got %+v", win)
			}
		})
	})

	t.Run("only the larger table is played out for someone without it", func(t *testing.T) {
		folder, err := tables.Open(with.TableConfig())
		workbenchtest.Must(t, err)
		defer func() { workbenchtest.Must(t, folder.Close()) }()
		root, winner := inFiveQueens, board.White
		sent, err := verify.Check(t.Context(), verify.Task{Root: root, Winner: winner, Endgames: folder.Endgames(), PlayOut: true, LeafPieces: 4})
		workbenchtest.Must(t, err)
		moves := proof.Strategy{}
		for key, win := range sent.Wins() {
			moves[key] = win.Move
			if new(key.Position()).Occupied().Count() < 5 {
				t.Errorf("%s is played out", new(key.Position()).FEN())
			}
		}
		smaller, err := tables.Open(without.TableConfig())
		workbenchtest.Must(t, err)
		defer func() { workbenchtest.Must(t, smaller.Close()) }()
		received, err := verify.Check(t.Context(), verify.Task{Root: root, Winner: winner, Endgames: smaller.Endgames(), Strategy: verify.Moves(moves)})
		if err != nil || received.Plies != sent.Plies || received.TableLeaves == 0 {
			t.Errorf("got %+v and %v, after %+v", received, err, sent)
		}
	})
}

func hasExactLength(b *workbenchtest.Bench, target solution.Target) (exact bool) {
	b.Change(func(l *facts.Ledger) {
		scope, err := solution.ScopeOf(l, target)
		workbenchtest.Must(b.T, err)
		_, exact = scope.ExactLength(new(target.Line.End()))
	})
	return exact
}
