package panel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/plot"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/team"
)

// A Progress shows what each worker is on, what waits, and how the run has gone.
type Progress struct {
	runs      *model.Runner
	file      *model.File
	sharing   *model.Sharing
	solutions *model.Solutions

	Tab

	Sheet           *sheet.Sheet
	Open, length    *plot.Plot
	Following       *widget.Check
	front, Withdraw *widget.Button

	goal                     model.Goal
	openPoints, lengthPoints series
	tasks                    []task
	requests                 []record.Request
	selected                 record.RequestID
	feed                     model.Loader
}

// A task is a row: a worker's position, a request or a queued job.
type task struct {
	target  solution.Target
	request record.RequestID
}

// hasPosition is false for a lent machine that is idle.
func (t task) hasPosition() bool { return t.target.Line.Start != board.Position{} }

// A series is a value over the time of a run.
type series []plot.Point

// maxSeriesPoints bounds a series, which drops every other point on reaching it.
const maxSeriesPoints = 512

func (s series) with(elapsed time.Duration, value float64) series {
	s = slices.Clone(s)
	if n := len(s); n >= 2 && s[n-1].Y == value && s[n-2].Y == value {
		s = s[:n-1]
	}
	if len(s) >= maxSeriesPoints {
		for i := range len(s) / 2 {
			s[i] = s[2*i]
		}
		s = s[:len(s)/2]
	}
	return append(s, plot.Point{X: elapsed.Seconds(), Y: value})
}

func nameSeconds(seconds float64) string {
	return display.Duration(time.Duration(seconds * float64(time.Second)))
}

func nameCount(count float64) string { return display.Number(int64(count)) }

func nameLength(moves float64) string { return fmt.Sprintf("#%.0f", moves) }

func NewProgress(nav *model.Navigator, runs *model.Runner, file *model.File, sharing *model.Sharing, solutions *model.Solutions) *Progress {
	p := &Progress{
		runs: runs, file: file, sharing: sharing, solutions: solutions,
		Open:   plot.New("Open positions", "No run yet", nameSeconds, nameCount),
		length: plot.New("Length", "No win yet", nameSeconds, nameLength),
	}
	p.length.Steps = true
	p.Sheet = sheet.New("Nothing is running. Press Solve.", sheet.Column{Width: 260}, sheet.Column{KeepEnd: true})
	p.Sheet.OnTap = func(row int) {
		p.selected = p.tasks[row].request
		if p.tasks[row].hasPosition() {
			nav.VisitTarget(p.tasks[row].target)
		}
		p.show()
	}
	p.Following = widgets.NewToggle("Follow the search on the board", func(on bool) {
		nav.Following = on
		runs.FollowSearch()
	})
	p.front = widget.NewButton("To the front", func() { p.changeRequest((*review.Service).PromoteRequest) })
	p.Withdraw = widget.NewButton("Withdraw", func() { p.changeRequest((*review.Service).WithdrawRequest) })
	buttons := container.NewHBox(p.Following, layout.NewSpacer(), p.front, p.Withdraw)
	body := container.NewGridWithRows(2, p.Sheet, container.NewGridWithColumns(2, p.Open, p.length))
	p.Item = container.NewTabItem("Progress", container.NewBorder(nil, container.NewPadded(buttons), nil, nil, body))
	model.ListenTo(p.reload, &file.Changed, &p.shown)
	model.ListenTo(p.show, &runs.Changed, &sharing.Changed)
	runs.Started.Listen(func() { p.begin(runs.Current.Goal) })
	runs.Progressed.Listen(p.takeProgress)
	file.Switched.Listen(func() { p.begin(model.Goal{}) })
	nav.Changed.Listen(func() { p.Following.SetChecked(nav.Following) })
	return p
}

func (p *Progress) changeRequest(how func(*review.Service, context.Context, record.RequestID) error) {
	id := p.selected
	model.Change(p.file, "Cannot change the request", func(ctx context.Context, bench *solverctl.Workbench) (model.Nothing, error) {
		return model.Nothing{}, how(bench.Review, ctx, id)
	}, func(model.Nothing) {})
}

func (p *Progress) begin(j model.Goal) { p.goal, p.openPoints, p.lengthPoints = j, nil, nil }

func (p *Progress) takeProgress() {
	progress := p.runs.Progress
	p.openPoints = p.openPoints.with(progress.Elapsed, float64(progress.Open))
	if plies := display.KnownPlies(progress.Result); plies > 0 {
		p.lengthPoints = p.lengthPoints.with(progress.Elapsed, float64(new(p.goal.Target.Line.End()).EndsOnMove(plies)))
	}
	p.show()
}

func (p *Progress) reload() {
	if !p.Showing {
		return
	}
	p.show()
	model.Load(p.file, &p.feed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]record.Request, error) {
		return bench.Review.Requests(ctx)
	}, func(requests []record.Request) {
		p.requests = requests
		p.show()
	})
}

func (p *Progress) show() {
	if !p.Showing {
		return
	}
	var rows []sheet.Row
	p.tasks = nil
	add := func(mark fyne.Resource, text string, t task) {
		var line string
		if t.hasPosition() {
			line = display.Line(t.target.Line)
		}
		p.tasks = append(p.tasks, t)
		rows = append(rows, sheet.Row{
			Selected: t.request != 0 && t.request == p.selected,
			Cells:    []sheet.Cell{widgets.Marked(mark, text), widgets.Plain(line)},
		})
	}
	if p.runs.Current != nil {
		for _, worker := range p.runs.Progress.Workers {
			if worker.Threads == 0 {
				continue // It is out with a lent machine, which has its own row.
			}
			add(style.Running, display.Joined(worker.Activity, cmp.Or(worker.Standing, display.Counted(worker.Threads, "thread"))), task{target: p.goal.At(worker.Line)})
		}
	}
	for _, worker := range p.sharing.Workers() {
		var at task
		if p.runs.Current != nil && worker.Line.Start != (board.Position{}) {
			at.target = p.goal.At(worker.Line)
		}
		add(theme.ComputerIcon(), lentText(worker), at)
	}
	for _, request := range p.requests {
		sol, _ := p.solutions.Find(request.Solution)
		target := solution.Target{Line: request.Line, Winner: request.Winner, Solution: sol.Name}
		if inHand := p.runs.Progress.Request; p.runs.Current != nil && inHand.ID == request.ID {
			add(style.Running, fmt.Sprintf("requested: %s · %.0f%%", display.Request(request), 100*inHand.Searched), task{target, request.ID})
			continue
		}
		add(style.Queued, "requested: "+display.Request(request), task{target, request.ID})
	}
	for _, queued := range p.runs.Queue {
		add(style.Queued, "queued: "+queued.Kind.Noun(), task{target: queued.Target})
	}
	p.Sheet.SetRows(rows)
	selected := slices.ContainsFunc(rows, func(row sheet.Row) bool { return row.Selected })
	widgets.Enable(p.front, selected)
	widgets.Enable(p.Withdraw, selected)
	p.Open.SetPoints(p.openPoints)
	p.length.SetPoints(p.lengthPoints)
}

func lentText(worker team.LentWorker) string {
	var since string
	if len(worker.Line.Moves) > 0 {
		since = time.Since(worker.Since).Truncate(time.Second).String()
	}
	return display.Joined(display.OneLine(worker.Name), worker.Activity, display.Counted(worker.Threads, "thread"), since)
}
