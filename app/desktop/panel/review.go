package panel

import (
	"cmp"
	"context"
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
	"lastpiece/solverctl"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A Review lists the positions that wait for a person, and steers the one on the board, queued or not.
type Review struct {
	nav  *model.Navigator
	file *model.File

	Tab

	queue, candidates *sheet.Sheet
	reason            *sheet.Strip
	why               *style.Hint
	body              *fyne.Container
	scores            *plot.Plot

	approve, Override, moreTime, skip, request *widget.Button

	Reviews []review.Entry
	// Here is of the position that subject names.
	Here                review.Entry
	subject             string
	QueueFeed, hereFeed model.Loader
}

// maxSuggestions keeps the board readable.
const maxSuggestions = 3

func NewReview(decisions *model.Decisions, nav *model.Navigator, show *Dialogs, file *model.File) *Review {
	p := &Review{
		nav: nav, file: file,
		reason:   sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		why:      style.NewHint("", fyne.TextAlignLeading),
		approve:  widget.NewButton("Approve", decisions.Approve),
		Override: widget.NewButton("Override", nav.ArmOverride),
		moreTime: widget.NewButton("More time", decisions.MoreTime),
		skip:     widget.NewButton("Skip", show.Skip),
		request:  widget.NewButton("Request analysis", decisions.RequestHere),
	}
	p.queue = sheet.New("Nothing waits for you. A position comes here when the solver is stuck on it.",
		sheet.Column{KeepEnd: true}, sheet.Column{Width: 140}, sheet.Column{Width: 48, Right: true})
	p.queue.OnTap = func(row int) { nav.VisitTarget(p.Reviews[row].Target) }
	p.candidates = sheet.New("",
		sheet.Column{Title: "Candidate"}, sheet.Column{Title: "Score", Width: 68, Right: true},
		sheet.Column{Title: "Spent", Width: 58, Right: true}, sheet.Column{Title: "To prove", Width: 68, Right: true})
	p.candidates.OnHover = func(row int) { nav.Hover(p.moveAt(row)) }
	p.candidates.OnTap = func(row int) { nav.Enter(p.moveAt(row)) }
	p.scores = plot.New("Score by depth", "No engine search here yet",
		func(depth float64) string { return fmt.Sprintf("%.0f", depth) }, p.nameScore)
	buttons := container.NewHBox(p.approve, p.Override, p.moreTime, p.skip,
		widget.NewButton("Note", show.Note), widget.NewButton("Undo", decisions.UndoHere), p.request)
	p.why.Hide()
	top := container.NewVBox(widgets.AtLeast(0, p.queue.HeightOf(3), p.queue), widget.NewSeparator(), p.reason)
	// The reason for a guided choice takes the place of the plot.
	p.body = container.New(widgets.Halves{Share: 0.6}, p.candidates, container.NewStack(p.scores, p.why))
	p.Item = container.NewTabItem("Review", container.NewBorder(top, container.NewPadded(buttons), nil, nil, p.body))
	p.suggest = p.suggestions
	model.ListenTo(p.reload, &file.Changed, &p.shown)
	nav.Moved.Listen(p.follow)
	return p
}

func (p *Review) nameScore(pawns float64) string {
	for _, point := range p.Here.Scores {
		if point.Pawns == pawns {
			return display.Score(point.Score)
		}
	}
	return ""
}

func (p *Review) Current() bool { return p.subject == model.TargetID(p.nav.Cursor.Target()) }

func (p *Review) moveAt(row int) board.Move {
	if !p.Current() || row < 0 || row >= len(p.Here.Candidates) {
		return board.NoMove
	}
	return p.Here.Candidates[row].Move
}

func (p *Review) suggestions() []board.Move {
	var moves []board.Move
	for row, candidate := range p.Here.Candidates {
		if len(moves) < maxSuggestions && candidate.Score != "" {
			moves = append(moves, p.moveAt(row))
		}
	}
	return moves
}

// reload reads the queue also when the panel is hidden, since its tab shows the count.
func (p *Review) reload() {
	model.Load(p.file, &p.QueueFeed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]review.Entry, error) {
		return bench.Review.Queue(ctx)
	}, func(reviews []review.Entry) {
		p.Reviews = reviews
		title := "Review"
		if len(reviews) > 0 {
			title = fmt.Sprintf("Review (%d)", len(reviews))
		}
		if title != p.Item.Text {
			p.Item.Text = title
			p.retitled.Fire()
		}
		p.showQueue()
	})
	p.follow()
}

func (p *Review) follow() {
	c := p.nav.Cursor
	if !p.Showing {
		return
	}
	p.showQueue()
	position, target := c.Position(), c.Target()
	steerable := position.Outcome() == board.Ongoing && c.WinnerToMove()
	type reading struct {
		review review.Entry
		view   solution.View
	}
	model.Load(p.file, &p.hereFeed, model.TargetID(target), func(ctx context.Context, bench *solverctl.Workbench) (read reading, err error) {
		if read.view, err = bench.Solutions.Look(ctx, target); err == nil && steerable {
			read.review, err = bench.Review.Candidates(ctx, target)
		}
		return read, err
	}, func(read reading) {
		p.Here, p.subject = advisedFirst(read.review), model.TargetID(target)
		unsettled := position.Outcome() == board.Ongoing && (read.view.State == solution.Open || read.view.State == solution.Claimed)
		widgets.Enable(p.approve, steerable && read.review.Move != board.NoMove)
		widgets.Enable(p.Override, steerable)
		widgets.Enable(p.moreTime, unsettled)
		widgets.Enable(p.skip, unsettled)
		widgets.Enable(p.request, unsettled)
		p.showHere(steerable)
	})
}

// advisedFirst brings the guide's and the engine's moves up to the chosen one, where they show without scrolling.
func advisedFirst(entry review.Entry) review.Entry {
	rank := func(c review.Candidate) int {
		return -slices.Index([]board.Move{entry.EngineMove, entry.GuideMove, entry.Move}, c.Move)
	}
	slices.SortStableFunc(entry.Candidates, func(a, b review.Candidate) int { return cmp.Compare(rank(a), rank(b)) })
	return entry
}

// onBoard is the index of the board's position in the queue, or -1.
func (p *Review) onBoard() int {
	c := p.nav.Cursor
	return slices.IndexFunc(p.Reviews, func(review review.Entry) bool {
		return review.Target.Winner == c.Winner && board.SameLine(review.Target.Line, c.Played())
	})
}

func (p *Review) showQueue() {
	rows, current := make([]sheet.Row, len(p.Reviews)), p.onBoard()
	for i, review := range p.Reviews {
		rows[i] = sheet.Row{Selected: i == current, Cells: []sheet.Cell{
			widgets.Plain(display.Line(review.Target.Line)),
			{Text: strings.ReplaceAll(string(review.Reason), "-", " "), Ink: theme.ColorNameWarning},
			widgets.Muted(fmt.Sprintf("%.0f%%", 100*review.Share)),
		}}
	}
	p.queue.SetRows(rows)
}

func (p *Review) showHere(steerable bool) {
	switch {
	case p.Here.Text != "":
		p.reason.SetCells(widgets.Plain(display.Sentence(p.Here.Text)))
	case steerable:
		p.reason.SetCells(widgets.Muted("The position on the board is not queued. You can steer it all the same."))
	default:
		p.reason.SetCells(widgets.Muted("Candidates show when " + p.nav.Cursor.Winner.Title() + " is to move."))
	}
	rows := make([]sheet.Row, len(p.Here.Candidates))
	for i, candidate := range p.Here.Candidates {
		name := widgets.Marked(widgets.StateCell(solution.Result{State: candidate.State}).Mark, display.Joined(candidate.SAN, advisersOf(p.Here, candidate.Move)))
		name.Bold = candidate.Move == p.Here.Move
		rows[i].Cells = []sheet.Cell{name, widgets.Plain(display.Score(candidate.Score)), widgets.Muted(display.Work(candidate.Effort)), widgets.Muted(display.WorkLeft(candidate.Estimate))}
	}
	p.candidates.SetRows(rows)
	points := make([]plot.Point, len(p.Here.Scores))
	for i, score := range p.Here.Scores {
		points[i] = plot.Point{X: float64(score.Depth), Y: score.Pawns}
	}
	p.scores.SetPoints(points)
	p.why.SetText(display.Sentence(p.Here.Why))
	widgets.Reveal(p.scores, steerable && p.Here.Why == "")
	if widgets.Reveal(p.why, p.Here.Why != "") {
		p.body.Refresh()
	}
	p.nav.ArrowsChanged.Fire()
}

func advisersOf(review review.Entry, move board.Move) string {
	switch {
	case move == review.GuideMove && move == review.EngineMove:
		return "both"
	case move == review.GuideMove:
		return "guide"
	case move == review.EngineMove:
		return "engine"
	default:
		return ""
	}
}

// Next goes round the queue, and reports whether it holds anything.
func (p *Review) Next() bool {
	if len(p.Reviews) == 0 {
		return false
	}
	row := (p.onBoard() + 1) % len(p.Reviews)
	p.nav.VisitTarget(p.Reviews[row].Target)
	p.queue.Reveal(row)
	return true
}
