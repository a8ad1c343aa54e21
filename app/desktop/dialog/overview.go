package dialog

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/solution"
)

// A reply is a row of the overview. Its lengths are headlines, as published tables give them.
type reply struct {
	line   board.Line
	name   string
	result solution.Result
	// spent includes the time of the solutions whose root the reply is.
	spent time.Duration
}

// firstChoice follows a solution to where the defender first has a choice, or to the last defence before it ends.
func firstChoice(ctx context.Context, bench *solverctl.Workbench, target solution.Target) (choice solution.Target, found bool, err error) {
	for {
		view, err := bench.Solutions.Look(ctx, target)
		position := target.Line.End()
		winnerToMove := position.Turn() == target.Winner
		move := model.MainMove(view, winnerToMove)
		if err != nil || move == board.NoMove {
			return choice, found, err
		}
		if !winnerToMove {
			choice, found = target, true
			if len(view.Rows) > 1 {
				return choice, true, nil
			}
		}
		target = target.Then(move)
	}
}

func readReplies(ctx context.Context, bench *solverctl.Workbench, root solution.Target, solutions []solution.Summary) ([]reply, error) {
	target, found, err := firstChoice(ctx, bench, root)
	if err != nil || !found {
		return nil, err
	}
	if _, err := bench.Solutions.Count(ctx, target); err != nil {
		return nil, err
	}
	times, err := bench.Solutions.ReplyTimes(ctx, target)
	if err != nil {
		return nil, err
	}
	view, err := bench.Solutions.Look(ctx, target)
	position := target.Line.End()
	replies := make([]reply, len(view.Rows))
	for i, row := range view.Rows {
		replies[i] = reply{line: target.Line.Then(row.Move), name: position.NumberedSAN(row.Move), result: row.After, spent: times[row.Move]}
		for _, summary := range solutions {
			if summary.Winner == target.Winner && board.SameLine(summary.Root, replies[i].line) {
				replies[i].spent += summary.Spent
			}
		}
	}
	return replies, err
}

// lowerBound is zero when there is none that tells anything.
func (r reply) lowerBound() int {
	if !r.result.HasLowerBound() && !r.result.BestPossible() {
		return 0
	}
	return int(new(r.line.End()).EndsOnMove(r.result.AtLeast))
}

func (r reply) row() sheet.Row {
	var bound, spent string
	if r.lowerBound() > 0 {
		bound = fmt.Sprintf("#%d", r.lowerBound())
	}
	if r.spent > 0 {
		spent = display.Duration(r.spent)
	}
	return sheet.Row{Cells: []sheet.Cell{
		widgets.Plain(r.name), widgets.StateCell(r.result), widgets.Plain(r.result.Headline(r.line.End())), widgets.Plain(bound), widgets.Plain(display.Positions(r.result)), widgets.Plain(spent),
	}}
}

// repliesCSV holds moves and numbers only, so no field can pass for a formula.
func repliesCSV(replies []reply) ([]byte, error) {
	number := func(n int64) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatInt(n, 10)
	}
	records := [][]string{{"line", "state", "ends_on_move", "at_least_move", "plies", "positions", "seconds"}}
	for _, r := range replies {
		var ends, seconds string
		if plies := display.KnownPlies(r.result); plies > 0 || r.result.State.Closed() {
			ends = fmt.Sprint(new(r.line.End()).EndsOnMove(plies))
		}
		if r.spent > 0 {
			seconds = fmt.Sprintf("%.3f", r.spent.Seconds())
		}
		records = append(records, []string{
			r.line.String(), display.State(r.result), ends, number(int64(r.lowerBound())),
			number(int64(display.KnownPlies(r.result))), number(int64(r.result.Positions)), seconds,
		})
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(records)
	return text.Bytes(), err
}

func Overview(h *Host, nav *model.Navigator, solutions *model.Solutions) {
	summary, found := solutions.Chosen()
	if !found {
		return
	}
	root, all := solution.TargetOf(summary.Solution), slices.Clone(solutions.All)
	var replies []reply
	table := sheet.New("Counting…", sheet.Column{Title: "Reply"}, sheet.Column{Title: "State", Width: 120},
		sheet.Column{Title: "Ends on", Width: 76, Right: true}, sheet.Column{Title: "At least", Width: 76, Right: true},
		sheet.Column{Title: "Positions", Width: 96, Right: true}, sheet.Column{Title: "Time", Width: 76, Right: true})
	about, untimed := sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading), sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading)
	path := h.newPathField(exportPath(h, root, ".csv"))
	save := widgets.PrimaryButton("Save as CSV", func() {
		// The ending also keeps a slip from replacing a database.
		file := path.value()
		if !strings.EqualFold(filepath.Ext(file), ".csv") {
			file += ".csv"
		}
		h.saveAs(file, func() { saveReplies(h, file, replies) })
	})
	save.Disable()
	box := h.Present("Overview of "+display.LineTail(summary.Root), "Close",
		container.NewVBox(about, widgets.AtLeast(620, 420, table), untimed, widget.NewForm(widget.NewFormItem("File", path.content))), save)
	table.OnTap = func(row int) {
		box.Hide()
		nav.Visit(nav.Cursor.To(replies[row].line))
	}
	box.SetOnClosed(model.Ask(h.File.Session, func(ctx context.Context, bench *solverctl.Workbench) ([]reply, error) {
		return readReplies(ctx, bench, root, all)
	}, func(read []reply, err error) {
		if err != nil {
			table.SetHint(model.Explain(err))
			return
		}
		replies = read
		if len(replies) > 0 {
			about.SetCells(widgets.Muted("Replies to " + display.Line(board.Prefix(replies[0].line, len(replies[0].line.Moves)-1))))
		}
		if slices.ContainsFunc(replies, func(r reply) bool { return r.spent == 0 && r.result.State.Closed() }) {
			untimed.SetCells(widgets.Muted("A reply with no time was settled together with the position before it, or elsewhere."))
		}
		rows := make([]sheet.Row, len(replies))
		for i, r := range replies {
			rows[i] = r.row()
		}
		table.SetHint("There are no replies to list until the winner has a first move. Press Solve.")
		table.SetRows(rows)
		widgets.Enable(save, len(rows) > 0)
	}))
}

func saveReplies(h *Host, path string, replies []reply) {
	model.Change(h.File, "Cannot save the overview", func(context.Context, *solverctl.Workbench) (model.Nothing, error) {
		text, err := repliesCSV(replies)
		if err != nil {
			return model.Nothing{}, err
		}
		return model.Nothing{}, exchange.SaveFile(path, text)
	}, func(model.Nothing) {
		h.Close()
		h.Prefs.Saved(path)
	})
}
