package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/model"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestOurGuidesAreBrowsedUnprovenAndThenProven(t *testing.T) {
	packaged, folder, b := t.TempDir(), t.TempDir(), workbenchtest.NewBench(t)
	for _, reply := range []string{"d5", "d6"} {
		target := workbenchtest.Opening(t, "e3 "+reply)
		b.Prove(target, search.SolveOptions{})
		_, err := b.Exporter.ExportFile(t.Context(), target, filepath.Join(packaged, "e3-"+reply+".txt.gz"), exporter.Options{Format: format.Guide, LeaveOut: 1})
		workbenchtest.Must(t, err)
	}
	u := launchWith(t, model.Options{DefaultDatabase: filepath.Join(folder, "solutions.db"), Guides: os.DirFS(packaged)},
		func(s *model.Settings) { s.Welcomed, s.JudgeMoves = true, false })
	if _, err := os.Stat(filepath.Join(folder, "guides")); err == nil || u.shipped.Content.Visible() {
		t.Error("the guides were used unasked")
	}
	test.Tap(u.list.OpenE3)
	u.untilSheetHas(u.replies.Sheet, "provisional #")
	if text := sheetText(u.replies.Sheet); strings.Count(text, "no guide") != 18 || u.replies.Sheet.Size().Height < u.replies.Sheet.HeightOf(20) || u.Runs.Busy() {
		t.Errorf("the table is %v high, and has\n%s", u.replies.Sheet.Size().Height, text)
	}

	u = u.restart()
	u.until("the guides show again", func() bool { return strings.Contains(u.shipped.Text.String(), "not yet proven on this machine") })
	u.press(fyne.KeyRight, fyne.KeyRight, fyne.KeyRight)
	u.settle()
	if verdict := u.verdict.Result.String(); !strings.HasSuffix(verdict, "? provisional") || u.Nav.Cursor.Ply != 4 || strings.Contains(sheetText(u.tree.Sheet), "off the solution") {
		t.Errorf("after %s the verdict is %q, and the tree has\n%s", u.Nav.Cursor.Played(), verdict, sheetText(u.tree.Sheet))
	}
	test.Tap(u.shipped.Prove)
	u.until("the reply is proven", func() bool { return u.Nav.Lookup.View.State == solution.Proven && !u.Runs.Busy() })
	u.settle()
	if summary, _ := u.Solutions.Current(); summary.Closed != 1 {
		t.Errorf("%d replies are proven", summary.Closed)
	}

	u.press(fyne.KeyHome)
	test.Tap(u.shipped.Prove)
	u.until("both are proven", func() bool { return strings.Contains(u.toolbar.Headline.String(), "2 of 20") && !u.Runs.Busy() })
	test.Tap(u.shipped.Prove)
	u.untilNotice("is proven on this machine")
	u.Guide.Close()
	u.until("the guides are closed", func() bool { return !u.shipped.Content.Visible() })
}
