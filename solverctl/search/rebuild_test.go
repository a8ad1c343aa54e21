package search_test

import (
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

func oneThread(t *testing.T) *workbenchtest.Bench {
	return workbenchtest.NewBenchWith(t, job.Options{Threads: 1})
}

func guideText(t *testing.T, b *workbenchtest.Bench, target solution.Target, options exporter.Options) string {
	t.Helper()
	var text strings.Builder
	_, err := b.Exporter.Export(t.Context(), target, &text, options)
	workbenchtest.Must(t, err)
	return text.String()
}

func warningsInto(log *[]string) job.Watcher {
	return job.Watcher{Log: func(e job.Event) {
		if e.Kind != job.Detail {
			*log = append(*log, e.Text)
		}
	}}
}

func TestAnExportedGuideRebuildsAWinNoLonger(t *testing.T) {
	source, target := oneThread(t), workbenchtest.Ending(t, "8/8/6p1/6P1/8/2p2K2/8/N4b2 w - - 0 1")
	first := source.Prove(target, search.SolveOptions{})
	short := source.Shorten(target, shorten.Options{})
	if short.Plies >= first.Plies {
		t.Fatalf("the first proof has %d plies and the best %d, so a guide would show nothing", first.Plies, short.Plies)
	}
	for _, leaveOut := range []board.Positions{1, 100, 1 << 30} {
		options := search.SolveOptions{Guides: []string{writeGuide(t, "guide.txt", guideText(t, source, target, exporter.Options{Format: format.Guide, LeaveOut: leaveOut}))}}
		proven := oneThread(t)
		proven.Prove(target, search.SolveOptions{})
		for name, b := range map[string]*workbenchtest.Bench{"an empty file": oneThread(t), "a longer proof": proven} {
			if got := b.Prove(target, options); got.Plies != short.Plies {
				t.Errorf("leaving out %d, from %s: %d plies, want %d", leaveOut, name, got.Plies, short.Plies)
			}
		}
	}
}

func TestWrongLengthsCostOnlyTime(t *testing.T) {
	source, target := oneThread(t), workbenchtest.Opening(t, "e3 d5")
	source.Prove(target, search.SolveOptions{})
	text := guideText(t, source, target, exporter.Options{Format: format.Guide, LeaveOut: 100})
	for plies, warnings := range map[string]int{"1": 1, "24": 1, "4000": 0} {
		var log []string
		wrong := regexp.MustCompile(`(?m)^([a-h].*) #.*$`).ReplaceAllString(text, "$1") + target.Line.UCI() + " " + source.View(target).Move.String() + " # " + plies
		oneThread(t).Prove(target, search.SolveOptions{Guides: []string{writeGuide(t, "wrong.txt", wrong)}, Budgets: job.BudgetsFor(1 << 16), Watcher: warningsInto(&log)})
		if got := strings.Count(strings.Join(log, "\n"), "within the guide's "+plies); got != warnings {
			t.Errorf("with %s plies it has said %q", plies, log)
		}
	}
}

func TestAFolderOfGuidesRebuildsItsRepliesAndNoOthers(t *testing.T) {
	source, root, folder := oneThread(t), workbenchtest.Unsolvable(t), t.TempDir()
	_, err := source.Solutions.Create(t.Context(), root)
	workbenchtest.Must(t, err)
	if _, err := source.Exporter.Export(t.Context(), root, io.Discard, exporter.Options{Format: format.Guide}); err == nil {
		t.Error("nothing is proven, and yet there is a guide")
	}
	want := map[board.Move]board.Plies{}
	for _, name := range []string{"d5", "d6"} {
		reply := workbenchtest.MoveIn(t, root, name)
		want[reply] = source.Prove(root.Then(reply), search.SolveOptions{}).Plies
	}
	d5 := workbenchtest.Opening(t, "e3 d5")
	source.Decide(d5, review.Ruling{Action: record.Override, Move: source.View(d5).Move})
	exported, err := source.Exporter.ExportFile(t.Context(), root, filepath.Join(folder, "e3.txt.gz"), exporter.Options{Format: format.Guide})
	workbenchtest.Must(t, err)
	text := guideText(t, source, root, exporter.Options{Format: format.Guide, Comment: "With thanks"})
	if exported.Lines != strings.Count(text, "\ne2e3") || !strings.Contains(text, "With thanks\n") || !strings.Contains(text, "followed: none on record. Moves that a person chose: 1.") {
		t.Errorf("%d lines: %s", exported.Lines, text)
	}
	workbenchtest.SavedAs(t, filepath.Join(folder, "for-black.txt"), "# lastpiece guide 1\n# winner black\ne2e3 a7a6 # 20\n")
	workbenchtest.SavedAs(t, filepath.Join(folder, "atomic.txt"), "# lastpiece guide 1\n# variant atomic\ng1f3 # 20\n")
	workbenchtest.SavedAs(t, filepath.Join(folder, "about.txt"), "These are guides.\n")

	b := oneThread(t)
	b.Solve(root, search.SolveOptions{Guides: []string{folder}, OnlyGuided: true})
	for _, row := range b.View(root).Rows {
		if plies, guided := want[row.Move]; guided != (row.After.State == solution.Proven) || row.After.Plies > plies || effortOn(b, root.Then(row.Move)) > 0 {
			t.Errorf("%s is %s in %d plies, and the guide has %d", row.SAN, row.After.State, row.After.Plies, plies)
		}
	}
	if text := guideText(t, b, root, exporter.Options{Format: format.Guide}); !strings.Contains(text, "followed: "+filepath.Base(folder)) {
		t.Errorf("a guide has helped, but: %s", text)
	}
}

func TestAGuideKeepsALongManoeuvreUnlessATableHasIt(t *testing.T) {
	target := workbenchtest.Ending(t, workbenchtest.IntoRookEnding)
	for name, b := range map[string]*workbenchtest.Bench{"a table": workbenchtest.NewBenchWith(t, workbenchtest.WithTables(t, "KvR")), "no table": oneThread(t)} {
		proven := b.Prove(target, search.SolveOptions{})
		exported, err := b.Exporter.Export(t.Context(), target, io.Discard, exporter.Options{Format: format.Guide, LeaveOut: 1 << 30})
		workbenchtest.Must(t, err)
		if kept := exported.Positions > 1; kept != (name == "no table") {
			t.Errorf("with %s, the guide to a win of %d plies has %d positions", name, proven.Plies, exported.Positions)
		}
	}
}
