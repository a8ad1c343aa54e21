package desktop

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

	"lastpiece/app/desktop/plot"
	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A progressPanel shows what each worker is on, what waits, and how the run has gone.
type progressPanel struct {
	w   *window
	tab *container.TabItem

	sheet           *sheet.Sheet
	open, length    *plot.Plot
	following       *widget.Check
	front, withdraw *widget.Button

	job                      job
	openPoints, lengthPoints series
	tasks                    []task
	requests                 []solverctl.Request
	selected                 solverctl.RequestID
	feed                     feed
}

// A task is a row: a worker's position, a request or a queued job.
type task struct {
	target  solverctl.Target
	request solverctl.RequestID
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
	return durationText(time.Duration(seconds * float64(time.Second)))
}

func nameCount(count float64) string { return phrase.Number(int64(count)) }

func nameLength(moves float64) string { return fmt.Sprintf("#%.0f", moves) }

func newProgressPanel(w *window) *progressPanel {
	p := &progressPanel{
		w:      w,
		open:   plot.New("Open positions", "No run yet", nameSeconds, nameCount),
		length: plot.New("Length", "No win yet", nameSeconds, nameLength),
	}
	p.length.Steps = true
	p.sheet = sheet.New("Nothing is running. Press Solve.", sheet.Column{Width: 260}, sheet.Column{KeepEnd: true})
	p.sheet.OnTap = func(row int) {
		p.selected = p.tasks[row].request
		if p.tasks[row].hasPosition() {
			w.visitTarget(p.tasks[row].target)
		}
		p.show()
	}
	p.following = w.newToggle("Follow the search on the board", func(bool) { p.followSearch() })
	p.front = widget.NewButton("To the front", func() { p.changeRequest((*solverctl.Workbench).PromoteRequest) })
	p.withdraw = widget.NewButton("Withdraw", func() { p.changeRequest((*solverctl.Workbench).WithdrawRequest) })
	buttons := container.NewHBox(p.following, layout.NewSpacer(), p.front, p.withdraw)
	body := container.NewGridWithRows(2, p.sheet, container.NewGridWithColumns(2, p.open, p.length))
	p.tab = container.NewTabItem("Progress", container.NewBorder(nil, container.NewPadded(buttons), nil, nil, body))
	return p
}

func (p *progressPanel) changeRequest(how func(*solverctl.Workbench, context.Context, solverctl.RequestID) error) {
	id := p.selected
	change(p.w, "Cannot change the request", func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
		return nothing{}, how(bench, ctx, id)
	}, func(nothing) {})
}

func (p *progressPanel) begin(j job) { p.job, p.openPoints, p.lengthPoints = j, nil, nil }

func (p *progressPanel) stopFollowing() { p.following.SetChecked(false) }

func (p *progressPanel) hear(progress solverctl.Progress) {
	w := p.w
	p.openPoints = p.openPoints.with(progress.Elapsed, float64(progress.Open))
	if plies := knownPlies(progress.Result); plies > 0 {
		p.lengthPoints = p.lengthPoints.with(progress.Elapsed, float64(fromStart(p.job.target.Line.End())(plies)))
	}
	p.followSearch()
	p.show()
	w.tabs.log.show()
}

// followSearch stays with a position for as long as any worker does, since their order changes all the time.
// It leaves the board alone under a dialog, which may be about the board's position.
func (p *progressPanel) followSearch() {
	w, workers := p.w, p.w.runs.progress.Workers
	onBoard := func(worker solverctl.Worker) bool { return sameLine(worker.Line, w.cursor.played()) }
	if p.following.Checked && w.runs.current != nil && len(w.dismiss) == 0 && len(workers) > 0 && !slices.ContainsFunc(workers, onBoard) {
		w.goTo(w.cursorFor(p.job.at(workers[0].Line)))
	}
}

func (p *progressPanel) reload() {
	if !p.w.tabs.showing(p.tab) {
		return
	}
	p.show()
	load(p.w, &p.feed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]solverctl.Request, error) {
		return bench.Requests(ctx)
	}, func(requests []solverctl.Request) {
		p.requests = requests
		p.show()
	})
}

func (p *progressPanel) show() {
	w := p.w
	if !w.tabs.showing(p.tab) {
		return
	}
	var rows []sheet.Row
	p.tasks = nil
	add := func(mark fyne.Resource, text string, t task) {
		var line string
		if t.hasPosition() {
			line = lineText(t.target.Line)
		}
		p.tasks = append(p.tasks, t)
		rows = append(rows, sheet.Row{
			Selected: t.request != 0 && t.request == p.selected,
			Cells:    []sheet.Cell{marked(mark, text), plain(line)},
		})
	}
	if w.runs.current != nil {
		for _, worker := range w.runs.progress.Workers {
			if worker.Threads == 0 {
				continue // It is out with a lent machine, which has its own row.
			}
			add(style.Running, joined(worker.Activity, cmp.Or(worker.Standing, phrase.Counted(worker.Threads, "thread"))), task{target: p.job.at(worker.Line)})
		}
	}
	for _, worker := range w.sharing.workers() {
		var at task
		if w.runs.current != nil && worker.Line.Start != (board.Position{}) {
			at.target = p.job.at(worker.Line)
		}
		add(theme.ComputerIcon(), lentText(worker), at)
	}
	for _, request := range p.requests {
		solution, _ := w.solutions.find(request.Solution)
		target := solverctl.Target{Line: request.Line, Winner: request.Winner, Solution: solution.Name}
		if inHand := w.runs.progress.Request; w.runs.current != nil && inHand.ID == request.ID {
			add(style.Running, fmt.Sprintf("requested: %s · %.0f%%", requestText(request), 100*inHand.Searched), task{target, request.ID})
			continue
		}
		add(style.Queued, "requested: "+requestText(request), task{target, request.ID})
	}
	for _, queued := range w.runs.queue {
		add(style.Queued, "queued: "+queued.kind.noun(), task{target: queued.target})
	}
	p.sheet.SetRows(rows)
	selected := slices.ContainsFunc(rows, func(row sheet.Row) bool { return row.Selected })
	enable(p.front, selected)
	enable(p.withdraw, selected)
	p.open.SetPoints(p.openPoints)
	p.length.SetPoints(p.lengthPoints)
}
