package desktop

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A solutionsPanel lists the file's solutions.
type solutionsPanel struct {
	w       *window
	content fyne.CanvasObject
	sheet   *sheet.Sheet
	about   *style.Hint
	all     []solverctl.Summary
	feed    feed
}

func newSolutionsPanel(w *window) *solutionsPanel {
	p := &solutionsPanel{w: w, about: style.NewHint("", fyne.TextAlignLeading)}
	p.sheet = sheet.New("No solutions yet. Play some moves on the board and press Solve, or press New.",
		sheet.Column{Title: "Solutions"}, sheet.Column{Width: 50, Right: true})
	p.sheet.OnTap = func(row int) { w.choose(p.all[row].Solution) }
	p.sheet.OnMenu = func(row int, at fyne.Position) {
		w.choose(p.all[row].Solution)
		w.popUp(at,
			fyne.NewMenuItem("Solve", w.solve),
			fyne.NewMenuItem("Overview…", w.showOverview),
			fyne.NewMenuItem("Rename and tag…", w.showRename),
			fyne.NewMenuItem("Delete", w.deleteSolution))
	}
	buttons := container.NewGridWithColumns(2,
		widget.NewButtonWithIcon("New", theme.ContentAddIcon(), w.showNewSolution),
		widget.NewButton("Overview", w.showOverview))
	p.content = container.NewBorder(nil, container.NewVBox(p.about, container.NewPadded(buttons)), nil, nil, p.sheet)
	return p
}

func (p *solutionsPanel) load() {
	w := p.w
	load(w, &p.feed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]solverctl.Summary, error) {
		return bench.Solutions(ctx)
	}, func(all []solverctl.Summary) {
		p.all = all
		// A solution may have been started, renamed or deleted, also by another process.
		c := w.cursor
		summary, _ := w.summary()
		c.solution = summary.Solution
		if c.among(all).solution.Name != w.cursor.solution.Name {
			w.goTo(c)
		}
		w.toolbar.show()
		p.show()
	})
}

func (p *solutionsPanel) find(id solverctl.SolutionID) (solverctl.Summary, bool) {
	at := slices.IndexFunc(p.all, func(summary solverctl.Summary) bool { return summary.ID == id })
	if at < 0 {
		return solverctl.Summary{}, false
	}
	return p.all[at], true
}

func (p *solutionsPanel) show() {
	rows := make([]sheet.Row, len(p.all))
	for i, summary := range p.all {
		name := marked(stateCell(summary.Result).Mark, oneLine(summary.Name))
		switch {
		case p.w.runs.isRunning(summary.Name):
			name.Mark = style.Running
		case p.w.runs.isQueued(summary.Name) && !summary.Result.State.Closed():
			name.Mark = style.Queued
		}
		standing := plain(summary.Result.Headline(summary.Root.End()))
		if standing.Text == "" && summary.Replies > 0 && summary.Result.State == solverctl.Open {
			standing = muted(fmt.Sprintf("%d/%d", summary.Closed, summary.Replies))
		}
		rows[i] = sheet.Row{Cells: []sheet.Cell{name, standing}, Selected: summary.ID == p.w.cursor.solution.ID}
	}
	p.sheet.SetRows(rows)
	if about := p.describe(); about != p.about.String() {
		p.about.SetText(about)
		p.content.Refresh()
	}
}

func (p *solutionsPanel) describe() string {
	summary, found := p.w.summary()
	if !found {
		return ""
	}
	start := summary.Root.Start
	lines := []string{start.Variant().Title() + ", for " + summary.Winner.Title(), sizeText(summary.Result)}
	if summary.Spent >= 100*time.Millisecond {
		lines = append(lines, "Searched for "+durationText(summary.Spent))
	}
	if guide := p.w.guide.followed(job{}); guide != "" {
		lines = append(lines, "Guide: "+filepath.Base(guide))
	}
	if len(summary.Tags) > 0 {
		lines = append(lines, "Tags: "+strings.Join(summary.Tags, ", "))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// chosen is the cursor's solution. Without one it tells the user so.
func (w *window) chosen() (solverctl.Summary, bool) {
	summary, found := w.summary()
	if !found {
		w.status.say("Choose a solution in the list first.")
	}
	return summary, found
}

// create starts a solution, or goes to the one that has this root already.
func (w *window) create(target solverctl.Target, solve bool) {
	begin := func(solution solverctl.Solution) {
		w.choose(solution)
		if solve {
			w.runs.add(job{kind: solving, target: solverctl.TargetOf(solution)})
		}
	}
	for _, summary := range w.solutions.all {
		if target.Solution == "" && summary.Winner == target.Winner && sameLine(summary.Root, target.Line) {
			begin(summary.Solution)
			return
		}
	}
	change(w, "Cannot create the solution", func(ctx context.Context, bench *solverctl.Workbench) (solverctl.Solution, error) {
		return bench.CreateSolution(ctx, target)
	}, func(solution solverctl.Solution) {
		w.solutions.admit(solution)
		begin(solution)
	})
}

// admit lists a solution at once, and drops a listing under way that would not have it.
func (p *solutionsPanel) admit(solution solverctl.Solution) {
	p.feed.stop()
	if _, listed := p.find(solution.ID); !listed {
		p.all = append(p.all, solverctl.Summary{Solution: solution})
	}
}

func (w *window) showNewSolution() {
	played := w.cursor.played()
	variant := newChoice(played.Start.Variant(), board.Variant.Title, board.Antichess, board.Atomic)
	const sideToMove = "Side to move"
	winner := newChoice(sideToMove, func(side string) string { return side }, sideToMove, "White", "Black")
	if !w.cursor.winnerToMove() {
		winner.radio.Selected = w.cursor.winner.Title()
	}
	moves, fen, name := w.newField(played.String(), "1. e3 g6"), w.newField("", "the start position"), w.newField("", "named after its moves")
	if played.Start != board.Start(played.Start.Variant()) {
		fen.Text = played.Start.FEN()
	}
	solve := &widget.Check{Text: "Start solving", Checked: true}
	w.form("New solution", "Create", widget.NewForm(
		widget.NewFormItem("Moves", moves), widget.NewFormItem("From FEN", fen),
		widget.NewFormItem("Variant", variant.radio), widget.NewFormItem("Winner", winner.radio),
		widget.NewFormItem("Name", name), widget.NewFormItem("", solve),
	), func() error {
		start := board.Start(variant.value())
		if strings.TrimSpace(fen.Text) != "" {
			var err error
			if start, err = board.ParsePosition(variant.value(), fen.Text); err != nil {
				return err
			}
		}
		line, err := board.ParseLine(start, moves.Text)
		if err != nil {
			return err
		}
		end := line.End()
		target := solverctl.Target{Line: line, Winner: end.Turn(), Solution: strings.TrimSpace(name.Text)}
		if winner.value() == end.Turn().Other().Title() {
			target.Winner = end.Turn().Other()
		}
		w.create(target, solve.Checked)
		return nil
	}, moves, fen, name)
}

func (w *window) showRename() {
	summary, found := w.chosen()
	if !found {
		return
	}
	name, tags := w.newField(summary.Name, ""), w.newField(strings.Join(summary.Tags, ", "), "with commas between them")
	w.form("Rename and tag", "Save", widget.NewForm(widget.NewFormItem("Name", name), widget.NewFormItem("Tags", tags)), func() error {
		newName := strings.TrimSpace(name.Text)
		if newName == "" {
			return errors.New("a solution needs a name")
		}
		var newTags []string
		for tag := range strings.SplitSeq(tags.Text, ",") {
			if tag = strings.TrimSpace(tag); tag != "" {
				newTags = append(newTags, tag)
			}
		}
		w.runs.alter(summary.Name, newName, "Cannot rename the solution", func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
			return nothing{}, bench.RenameSolution(ctx, summary.ID, newName, newTags)
		}, func() {
			if w.cursor.solution.ID == summary.ID {
				w.cursor.solution.Name = newName
			}
			w.solutions.feed.stop()
		})
		return nil
	}, name, tags)
}

func (w *window) deleteSolution() {
	summary, found := w.chosen()
	if !found {
		return
	}
	w.runs.alter(summary.Name, "", "Cannot delete the solution", func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
		return nothing{}, bench.DeleteSolution(ctx, summary.ID)
	}, func() {
		w.solutions.feed.stop()
		w.solutions.all = slices.DeleteFunc(w.solutions.all, func(other solverctl.Summary) bool { return other.ID == summary.ID })
		w.cursor.solution = solverctl.Solution{}
		w.goTo(w.cursor)
		w.status.offer("Deleted "+summary.Name+".", "Undo", func() { w.restoreSolution(summary.Solution) })
	})
}

func (w *window) restoreSolution(solution solverctl.Solution) {
	change(w, "Cannot restore the solution", func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
		return nothing{}, bench.RestoreSolution(ctx, solution.ID)
	}, func(nothing) {
		w.solutions.admit(solution)
		w.choose(solution)
	})
}
