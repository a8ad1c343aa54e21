package desktop

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"lastpiece/board"
)

// tabs are the panels below the moves table. Only the one on show is kept up to date.
type tabs struct {
	w       *window
	content *container.AppTabs

	tree      *treePanel
	review    *reviewPanel
	analysis  *analysisPanel
	length    *lengthPanel
	progress  *progressPanel
	decisions *decisionsPanel
	log       *logPanel
}

func newTabs(w *window) *tabs {
	t := &tabs{
		w: w, tree: newTreePanel(w), review: newReviewPanel(w), analysis: newAnalysisPanel(w),
		length: newLengthPanel(w), progress: newProgressPanel(w), decisions: newDecisionsPanel(w), log: newLogPanel(w),
	}
	t.content = container.NewAppTabs(t.tree.tab, t.review.tab, t.analysis.tab, t.length.tab, t.progress.tab, t.decisions.tab, t.log.tab)
	t.content.OnSelected = func(*container.TabItem) {
		t.reload()
		t.follow()
		w.board.showArrows()
	}
	return t
}

// commands choose a panel by its number.
func (t *tabs) commands() []command {
	commands := make([]command, len(t.content.Items))
	for i, tab := range t.content.Items {
		name, _, _ := strings.Cut(tab.Text, " (")
		commands[i] = command{label: name, key: fyne.KeyName(strconv.Itoa(i + 1)), run: func() { t.content.Select(tab) }}
	}
	return commands
}

func (t *tabs) showing(tab *container.TabItem) bool {
	return t.content.Selected() == tab && !t.w.practice.active()
}

// reload follows a change in the file.
func (t *tabs) reload() {
	t.tree.reload()
	t.review.reload()
	t.length.reload()
	t.progress.reload()
	t.decisions.reload()
	t.log.show()
}

// follow follows the cursor.
func (t *tabs) follow() {
	t.tree.follow()
	t.review.follow()
	t.analysis.follow()
	t.length.follow()
}

// restart follows a change of session.
func (t *tabs) restart(sameFile bool) {
	t.analysis.restart()
	if !sameFile {
		t.log.clear()
		t.tree.clear()
		t.progress.begin(job{})
	}
}

// suggestions are the moves that the panel on show would have drawn on the board.
func (t *tabs) suggestions() []board.Move {
	switch {
	case t.showing(t.analysis.tab):
		return t.analysis.suggestions()
	case t.showing(t.review.tab):
		return t.review.suggestions()
	default:
		return nil
	}
}
