package panel

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/plot"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/replies"
	"lastpiece/solverctl/solution"
)

// Replies takes the place of the other tables with the solver's own: a row for each reply, over the headline's history.
type Replies struct {
	replies *model.Replies
	nav     *model.Navigator
	shipped *model.Shipped

	Content      fyne.CanvasObject
	Sheet        *sheet.Sheet
	Title        *sheet.Strip
	Target, save *widget.Button
	headline     *plot.Plot
}

func NewReplies(table *model.Replies, nav *model.Navigator, runs *model.Runner, shipped *model.Shipped, show *Dialogs) *Replies {
	p := &Replies{
		replies: table, nav: nav, shipped: shipped, Title: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		headline: plot.New("The headline over time", "", nameMoment, nameLength), save: widget.NewButton("CSV…", show.SaveReplies),
	}
	p.headline.Steps = true
	p.Sheet = sheet.New("", sheet.Column{Title: "Reply", Width: 44}, sheet.Column{Title: "Answer", Width: 54}, sheet.Column{Title: "State"},
		sheet.Column{Title: "By move", Width: 61, Right: true}, sheet.Column{Title: "Positions", Width: 70, Right: true},
		sheet.Column{Title: "Work left", Width: 88, Right: true}, sheet.Column{Title: "Last run", Width: 60, Right: true},
		sheet.Column{Title: "To beat", Width: 54, Right: true})
	p.Sheet.OnTap = func(row int) { nav.Visit(nav.Cursor.To(table.Replies[row].Line)) }
	p.Sheet.OnMenu = func(row int, at fyne.Position) {
		reply := table.Replies[row]
		p.Sheet.OnTap(row)
		widgets.PopUp(p.Sheet, at, fyne.NewMenuItem("Solve after "+reply.SAN, runs.SolveHere), fyne.NewMenuItem("Set a target…", func() { show.Target(reply) }))
	}
	p.Target = widget.NewButton("Set a target…", func() { show.Target(table.Replies[p.onBoard()]) })
	buttons := container.NewHBox(p.Target, p.save, &widget.Button{Icon: theme.CancelIcon(), OnTapped: table.Toggle, Importance: widget.LowImportance})
	p.Content = style.Card(container.NewBorder(container.NewPadded(container.NewBorder(nil, nil, nil, buttons, p.Title)), p.headline, nil, nil, p.Sheet))
	p.Content.Hide()
	model.ListenTo(p.show, &table.Changed, &nav.Moved)
	return p
}

// onBoard is the reply that the board's position lies below, or -1.
func (p *Replies) onBoard() int {
	return slices.IndexFunc(p.replies.Replies, func(r replies.Reply) bool { return board.StartsWith(p.nav.Cursor.Played(), r.Line) })
}

func (p *Replies) show() {
	if !p.replies.Showing {
		return
	}
	rows, current, won := make([]sheet.Row, len(p.replies.Replies)), p.onBoard(), 0
	for i, reply := range p.replies.Replies {
		rows[i] = sheet.Row{Cells: replyCells(reply), Selected: i == current}
		if reply.After.State.Closed() {
			won++
		} else if reply.After.State == solution.Open && reply.Left == 0 && p.shipped.Lacks(reply.Line) {
			rows[i].Cells[stateColumn].Text = noGuide
		}
	}
	p.Sheet.SetRows(rows)
	widgets.Enable(p.Target, current >= 0)
	widgets.Enable(p.save, len(rows) > 0)
	p.headline.SetPoints(lengthsOver(p.replies.History, p.replies.Solution.Root))
	if widgets.Reveal(p.headline, len(p.replies.History) > 0) {
		p.Content.Refresh()
	}
	if len(rows) > 0 {
		p.Title.SetCells(sheet.Cell{Text: "Replies to " + display.LineTail(p.replies.At.Line), Bold: true}, widgets.Muted(fmt.Sprintf("%d of %d won", won, len(rows))))
		return
	}
	p.Title.SetCells(sheet.Cell{Text: "Replies", Bold: true})
	if p.nav.Cursor.InSolution() {
		p.Sheet.SetHint("There are no replies to list until the winner has a first move. Press Solve.")
	} else {
		p.Sheet.SetHint("Choose a solution on the left, or press Solve to start one.")
	}
}

const stateColumn = 2

func replyCells(reply replies.Reply) []sheet.Cell {
	position := reply.Line.End()
	state := widgets.StateCell(reply.After)
	if reply.After.BestPossible() {
		state.Text = "best"
	} else if state.Mark == style.Open && reply.Left > 0 {
		state.Text = fmt.Sprintf("%d open", reply.Left)
	}
	return []sheet.Cell{
		{Text: reply.SAN, Bold: true}, widgets.Plain(reply.Answer()), state, widgets.Plain(reply.After.Headline(position)),
		widgets.Plain(display.Positions(reply.After)), widgets.Muted(workLeft(reply.Forecast)), changeCell(reply), targetCell(reply),
	}
}

// changeCell says what the last run did: it won the reply, changed its length, or closed some of its defences.
func changeCell(reply replies.Reply) sheet.Cell {
	if reply.Earlier == nil {
		return sheet.Cell{}
	}
	position, was, is := reply.Line.End(), *reply.Earlier, reply.Standing()
	gain := func(text string) sheet.Cell { return sheet.Cell{Text: text, Ink: theme.ColorNameSuccess} }
	switch moves := int(position.EndsOnMove(is.Plies)) - int(position.EndsOnMove(was.Plies)); {
	case is.Closed && !was.Closed:
		return gain("won")
	case was.Closed && !is.Closed:
		return sheet.Cell{Text: "reopened", Ink: theme.ColorNameWarning}
	case is.Plies > 0 && was.Plies > 0 && moves < 0:
		return gain(fmt.Sprintf("−%d", -moves))
	case is.Plies > 0 && was.Plies > 0 && moves > 0:
		return sheet.Cell{Text: fmt.Sprintf("+%d", moves), Ink: theme.ColorNameWarning}
	case is.Answer == was.Answer && is.Left < was.Left:
		return gain(fmt.Sprintf("%d closed", was.Left-is.Left))
	}
	return sheet.Cell{}
}

// targetCell has a tick once a proof ends before the target.
func targetCell(reply replies.Reply) sheet.Cell {
	if reply.Target == 0 {
		return sheet.Cell{}
	}
	cell := widgets.Plain(fmt.Sprintf("#%d", reply.Target))
	if reply.After.State == solution.Proven && new(reply.Line.End()).EndsOnMove(reply.After.Plies) < reply.Target {
		cell.Mark, cell.Ink = style.Proven, theme.ColorNameSuccess
	}
	return cell
}

// leastForecast is 5 s. Below that, the hardest reply looks like the easiest.
const leastForecast proof.Nodes = 5_000_000

// workLeft is a forecast in few letters, as in "3 min–2 h", or empty while it says nothing.
func workLeft(forecast openwork.Forecast) string {
	if forecast.Least < leastForecast {
		return ""
	}
	return strings.Replace(display.Forecast(forecast), " to ", "–", 1)
}
