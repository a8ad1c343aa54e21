package desktop

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A verdictPanel says what is known of the board's position, and offers what can be done there.
type verdictPanel struct {
	w              *window
	content        *fyne.Container
	result, detail *sheet.Strip
	note           *widget.Label

	solve, override, cancel *widget.Button
}

func newVerdictPanel(w *window) *verdictPanel {
	p := &verdictPanel{
		w:      w,
		result: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		detail: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		note:   &widget.Label{Wrapping: fyne.TextWrapWord, TextStyle: fyne.TextStyle{Italic: true}},
		solve:  widget.NewButton("Solve from here", w.solveHere),
		cancel: widget.NewButton("Cancel", w.cancelOverride),
	}
	p.override = widget.NewButton("Make it the override", func() { w.override(w.cursor.at(w.cursor.ply-1), w.cursor.lastMove()) })
	buttons := container.NewCenter(container.NewHBox(p.override, p.solve, p.cancel))
	top := container.NewBorder(nil, nil, nil, buttons, container.NewGridWithRows(2, p.result, p.detail))
	p.content = container.NewVBox(container.NewPadded(top), p.note)
	return p
}

// maxShownNote keeps a long note from pushing the table away. The Note button shows all of it.
const maxShownNote = 240

func (p *verdictPanel) show() {
	w := p.w
	view, known := w.view()
	if !known && !w.sight.overdue && w.sight.subject != "" {
		return
	}
	position := w.cursor.position()
	played, offSolution := p.playedRow()
	ongoing, overriding := known && position.Outcome() == board.Ongoing, w.board.overriding
	switch {
	case overriding:
		p.result.SetCells(sheet.Cell{Text: "Play your move on the board", Bold: true, Ink: theme.ColorNamePrimary})
		p.detail.SetCells(muted("It is solved beside the current move, whose proof stays."))
	case w.session.bench == nil:
		p.result.SetCells(muted("No database is open yet."))
		p.detail.SetCells(muted("The File menu opens one, or makes a new one."))
	case !known:
		p.result.SetCells(muted("Reading…"))
		p.detail.SetCells()
	case !ongoing:
		p.result.SetCells(sheet.Cell{Text: outcomeText(position.Outcome()), Bold: true})
		p.detail.SetCells(muted("The game is over."))
	default:
		p.result.SetCells(sheet.Cell{Text: verdictText(view.Result, w.cursor.winner, fromHere), Bold: true}, stateCell(view.Result))
		p.detail.SetCells(p.details(view, played, offSolution))
	}
	unsettled := view.State == solverctl.Open || view.State == solverctl.Claimed
	here := job{kind: solving, target: w.cursor.target()}
	note := abridged(noteOf(view.Decisions), maxShownNote)
	changes := []bool{
		reveal(p.solve, ongoing && !overriding && unsettled && (w.runs.current == nil || !w.runs.current.same(here))),
		reveal(p.override, known && !overriding && offSolution && played.After.State != solverctl.Refuted),
		reveal(p.cancel, overriding),
		reveal(p.note, note != ""),
		note != p.note.Text,
	}
	if slices.Contains(changes, true) {
		p.note.Text = note
		p.content.Refresh()
		w.moves.relayout()
	}
}

// playedRow is the winner's last move, and whether it leaves the solution.
func (p *verdictPanel) playedRow() (solverctl.Row, bool) {
	c, before := p.w.cursor, p.w.sight.before
	for _, row := range before.Rows {
		if row.Move == c.lastMove() {
			belowRoot := c.inSolution() && c.ply > len(c.solution.Root.Moves)
			return row, belowRoot && !row.Chosen && !row.Overridden && row.Move != before.Move && len(before.Rows) > 1
		}
	}
	return solverctl.Row{}, false
}

func (p *verdictPanel) details(view solverctl.View, played solverctl.Row, offSolution bool) sheet.Cell {
	position := p.w.cursor.position()
	var standing, claim string
	switch {
	case view.TablesMissing:
		return sheet.Cell{Text: "This win rests on endgame tables that are not here yet.", Mark: style.Assumed, Ink: theme.ColorNameWarning}
	case played.Refutation != board.NoMove && position.IsLegal(played.Refutation):
		standing = played.SAN + " fails to " + position.SAN(played.Refutation)
	case played.Defence != board.NoMove && position.IsLegal(played.Defence):
		standing = played.SAN + " does not win after " + position.SAN(played.Defence)
	case offSolution:
		standing = played.SAN + " is off the solution"
	default:
		standing = position.Turn().Title() + " to move"
	}
	if view.ClaimedPlies > 0 {
		claim = fmt.Sprintf("the engine claims #%d", view.ClaimedPlies.Moves())
	}
	return muted(joined(standing, boundsText(view.Result, fromHere), claim, sizeText(view.Result), rulingsText(view.Decisions)))
}

func outcomeText(outcome board.Outcome) string {
	switch outcome {
	case board.WhiteWins:
		return "White has won"
	case board.BlackWins:
		return "Black has won"
	default:
		return "Drawn"
	}
}

// noteOf is the latest note among decisions.
func noteOf(decisions []solverctl.Decision) string {
	for _, decision := range slices.Backward(decisions) {
		if decision.Action == solverctl.Note {
			return decision.Text
		}
	}
	return ""
}

func rulingsText(decisions []solverctl.Decision) string {
	for _, decision := range slices.Backward(decisions) {
		if decision.Action != solverctl.Note {
			return decisionText(decision)
		}
	}
	return ""
}
