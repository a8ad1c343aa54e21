package dialog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/replies"
	"lastpiece/solverctl/solution"
)

// Target asks for the move number that a reply is to beat.
func Target(h *Host, table *model.Replies, reply replies.Reply) {
	number := h.newField(numberOrNothing(reply.Target), "none")
	about := widgets.Paragraph("The move on which the best known win ends, such as the record's. The table shows when yours ends sooner.")
	h.form("Target for "+display.LineTail(reply.Line), "Set", container.NewVBox(about, widget.NewForm(widget.NewFormItem("Beat move", number))), func() (err error) {
		var target board.MoveNumber
		if strings.TrimSpace(number.Text) != "" {
			target, err = parseMoveNumber(number.Text, int(new(reply.Line.End()).MoveNumber()))
		}
		if err == nil {
			table.SetTarget(reply.Line, target)
		}
		return err
	}, number)
}

func numberOrNothing[Number board.MoveNumber | board.Plies | board.Positions](number Number) string {
	if number == 0 {
		return ""
	}
	return strconv.FormatInt(int64(number), 10)
}

// repliesCSV holds moves and numbers only, so no field can pass for a formula.
func repliesCSV(table replies.Table) ([]byte, error) {
	records := [][]string{{"line", "state", "ends_on_move", "at_least_move", "plies", "positions", "seconds", "answer", "target_move"}}
	for _, r := range table.Replies {
		position := r.Line.End()
		var atLeast, seconds string
		if r.After.HasLowerBound() || r.After.BestPossible() {
			atLeast = numberOrNothing(position.EndsOnMove(r.After.AtLeast))
		}
		if r.Spent > 0 {
			seconds = fmt.Sprintf("%.3f", r.Spent.Seconds())
		}
		records = append(records, []string{
			r.Line.String(), display.State(r.After), strings.Trim(r.After.Headline(position), "#?"), atLeast,
			numberOrNothing(display.KnownPlies(r.After)), numberOrNothing(r.After.Positions), seconds, r.Answer(), numberOrNothing(r.Target),
		})
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(records)
	return text.Bytes(), err
}

// SaveReplies writes the table as CSV, with its sizes counted.
func SaveReplies(h *Host, table *model.Replies) {
	sol, at := table.Solution, table.At
	path := h.newPathField(exportPath(h, solution.TargetOf(sol), ".csv"))
	h.form("Save the replies as CSV", "Save", widget.NewForm(widget.NewFormItem("File", path.content)), func() error {
		// The ending also keeps a slip from replacing a database.
		file := path.value()
		if !strings.EqualFold(filepath.Ext(file), ".csv") {
			file += ".csv"
		}
		h.saveAs(file, func() {
			model.Change(h.File, "Cannot save the replies", func(ctx context.Context, bench *solverctl.Workbench) (model.Nothing, error) {
				if _, err := bench.Solutions.Count(ctx, at); err != nil {
					return model.Nothing{}, err
				}
				counted, unread := bench.Replies.Read(ctx, sol)
				text, err := repliesCSV(counted)
				if err := cmp.Or(unread, err); err != nil {
					return model.Nothing{}, err
				}
				return model.Nothing{}, exchange.SaveFile(file, text)
			}, func(model.Nothing) { h.Prefs.Saved(file) })
		})
		return nil
	}, path.entry)
}

// OnProven does what needs a proof. If neither the solution nor the board has one, it is done on all the proven replies
// if it takes those, and otherwise the user chooses one.
func OnProven(h *Host, nav *model.Navigator, solutions *model.Solutions, runs *model.Runner, verb string, takesReplies bool, do func()) {
	nav.WithView(func(view solution.View) {
		if summary, _ := solutions.Current(); view.State == solution.Proven || summary.Result.State == solution.Proven {
			do()
			return
		}
		root := nav.Cursor.Root()
		model.Change(h.File, "Cannot read the solution", func(ctx context.Context, bench *solverctl.Workbench) (openwork.Parts, error) {
			return bench.OpenWork.Parts(ctx, root)
		}, func(parts openwork.Parts) {
			if takesReplies && len(parts.Closed) > 0 {
				do()
				return
			}
			chooseProven(h, nav, runs, verb, parts.Targets(root), do)
		})
	})
}

func chooseProven(h *Host, nav *model.Navigator, runs *model.Runner, verb string, proven []solution.Target, do func()) {
	about := widgets.Paragraph(verb + " needs a proof, and " + display.LineTail(nav.Cursor.Root().Line) + " has none yet.")
	content := container.NewVBox(about)
	if len(proven) > 0 {
		table, rows := sheet.New("", sheet.Column{}), make([]sheet.Row, len(proven))
		for i, reply := range proven {
			rows[i].Cells = []sheet.Cell{widgets.Marked(style.Proven, display.LineTail(reply.Line))}
		}
		table.SetRows(rows)
		table.OnTap = func(row int) {
			h.Close()
			nav.Visit(nav.Cursor.To(proven[row].Line))
			nav.WithView(func(solution.View) { do() })
		}
		about.Text += " Choose a reply that has one."
		content.Add(widgets.AtLeast(0, table.HeightOf(min(len(rows), 12)), table))
	}
	h.Present(verb, "Cancel", content, widgets.PrimaryButton("Solve, with no time limit", func() {
		h.Close()
		runs.Solve()
	}))
}
