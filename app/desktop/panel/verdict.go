package panel

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

// A Verdict says what is known of the board's position, and offers what can be done there.
type Verdict struct {
	runs     *model.Runner
	nav      *model.Navigator
	file     *model.File
	verdicts *model.Verdicts

	content        *fyne.Container
	Result, Detail *sheet.Strip
	Note           *widget.Label

	Solve, Try, Override, cancel *widget.Button
	resized                      model.Signal
}

func NewVerdict(runs *model.Runner, nav *model.Navigator, decisions *model.Decisions, file *model.File, verdicts *model.Verdicts) *Verdict {
	p := &Verdict{
		runs: runs, nav: nav, file: file, verdicts: verdicts,
		Result: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		Detail: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		Note:   &widget.Label{Wrapping: fyne.TextWrapWord, TextStyle: fyne.TextStyle{Italic: true}},
		Solve:  widget.NewButton("Solve from here", runs.SolveHere),
		Try:    widgets.PrimaryButton("Try it", runs.TryLast),
		cancel: widget.NewButton("Cancel", nav.CancelOverride),
	}
	p.Override = widget.NewButton("Override", func() { decisions.Override(nav.Cursor.At(nav.Cursor.Ply-1), nav.Cursor.LastMove()) })
	buttons := container.NewCenter(container.NewHBox(p.Try, p.Override, p.Solve, p.cancel))
	top := container.NewBorder(nil, nil, nil, buttons, container.NewGridWithRows(2, p.Result, p.Detail))
	p.content = container.NewVBox(container.NewPadded(top), p.Note)
	model.ListenTo(p.show, &nav.Changed, &runs.Changed)
	return p
}

// maxShownNote keeps a long note from pushing the table away. The Note button shows all of it.
const maxShownNote = 240

func (p *Verdict) show() {
	view, known := p.nav.View()
	if !known && !p.nav.Lookup.Overdue && p.nav.Lookup.Subject != "" {
		return
	}
	position := p.nav.Cursor.Position()
	played, offSolution := p.playedRow()
	ongoing, overriding := known && position.Outcome() == board.Ongoing, p.nav.Overriding
	switch {
	case overriding:
		p.Result.SetCells(sheet.Cell{Text: "Play your move on the board", Bold: true, Ink: theme.ColorNamePrimary})
		p.Detail.SetCells(widgets.Muted("It is solved beside the current move, whose proof stays."))
	case p.file.Session.Bench == nil:
		p.Result.SetCells(widgets.Muted("No database is open yet."))
		p.Detail.SetCells(widgets.Muted("The File menu opens one, or makes a new one."))
	case !known:
		p.Result.SetCells(widgets.Muted("Reading…"))
		p.Detail.SetCells()
	case !ongoing:
		p.Result.SetCells(sheet.Cell{Text: display.Outcome(position.Outcome()), Bold: true})
		p.Detail.SetCells(widgets.Muted("The game is over."))
	default:
		text, state := p.result(view)
		p.Result.SetCells(sheet.Cell{Text: text, Bold: true}, widgets.StateCell(state))
		p.Detail.SetCells(p.details(view, played, offSolution))
	}
	unsettled := (view.State == solution.Open || view.State == solution.Claimed) && p.nav.Lookup.Analysis.Open()
	here := model.Goal{Kind: model.Solving, Target: p.nav.Cursor.Target()}
	note := display.Abridged(display.NoteOf(view.Decisions), maxShownNote)
	mayWin := known && !overriding && offSolution && played.After.State != solution.Refuted && view.State != solution.Refuted
	changes := []bool{
		widgets.Reveal(p.Solve, ongoing && !overriding && !offSolution && unsettled && (p.runs.Current == nil || !p.runs.Current.Same(here))),
		widgets.Reveal(p.Try, mayWin && !p.runs.IsTryingLast()),
		widgets.Reveal(p.Override, mayWin),
		widgets.Reveal(p.cancel, overriding),
		widgets.Reveal(p.Note, note != ""),
		note != p.Note.Text,
	}
	if slices.Contains(changes, true) {
		p.Note.Text = note
		p.content.Refresh()
		p.resized.Fire()
	}
}

// result goes by the solution's side, unless the other is proven to win or to draw.
func (p *Verdict) result(view solution.View) (string, solution.Result) {
	switch c, found := p.nav.Cursor, p.nav.Lookup.Analysis; {
	case !found.Open() && view.State != solution.Proven:
		return display.WhoWins(found.Position, found.Verdict), solution.Result{State: solution.Proven}
	case !c.InSolution() && view.State == solution.Open && view.AssumedPlies == 0:
		return display.WhoWins(found.Position, found.Verdict), view.Result
	default:
		return display.Verdict(found.Position, view.Result, c.Winner), view.Result
	}
}

// playedRow is the winner's last move, and whether it leaves the solution.
func (p *Verdict) playedRow() (solution.Row, bool) {
	c, before := p.nav.Cursor, p.nav.Lookup.Before
	for _, row := range before.Rows {
		if row.Move == c.LastMove() {
			belowRoot := c.InSolution() && c.Ply > len(c.Solution.Root.Moves)
			return row, belowRoot && !row.Chosen && !row.Overridden && row.Move != before.Move && len(before.Rows) > 1
		}
	}
	return solution.Row{}, false
}

func (p *Verdict) details(view solution.View, played solution.Row, offSolution bool) sheet.Cell {
	position := p.nav.Cursor.Position()
	var standing, claim, left, searching string
	switch {
	case view.TablesMissing:
		text := "This win rests on endgame tables that are not here yet."
		if view.TablesCommand != tables.Command(position.Variant()) {
			// The window builds only the small ones.
			text = "It lacks tables. Run: " + view.TablesCommand
		}
		return sheet.Cell{Text: text, Mark: style.Assumed, Ink: theme.ColorNameWarning}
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
		claim = fmt.Sprintf("the engine claims move %d", position.EndsOnMove(view.ClaimedPlies))
	}
	if forecast := workLeft(p.nav.Lookup.Estimates.Forecast); forecast != "" {
		left = forecast + " of work left"
	}
	if p.verdicts.Searching && slices.ContainsFunc(p.nav.Lookup.Analysis.Moves, analysis.Move.Open) {
		searching = "judging the moves…"
	}
	return widgets.Muted(display.Joined(standing, left, display.Bounds(position, view.Result), claim, display.Size(view.Result), rulingsText(view.Decisions), searching))
}

func rulingsText(decisions []record.Decision) string {
	for _, decision := range slices.Backward(decisions) {
		if decision.Action != record.Note {
			return display.Decision(decision)
		}
	}
	return ""
}
