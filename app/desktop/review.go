package desktop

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

	"lastpiece/app/desktop/plot"
	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A reviewPanel lists the positions that wait for a person, and steers the one on the board, queued or not.
type reviewPanel struct {
	w   *window
	tab *container.TabItem

	queue, candidates *sheet.Sheet
	reason            *sheet.Strip
	why               *style.Hint
	body              *fyne.Container
	scores            *plot.Plot

	approve, override, moreTime, skip, request *widget.Button

	reviews []solverctl.Review
	// here is of the position that subject names.
	here                solverctl.Review
	subject             string
	queueFeed, hereFeed feed
}

// maxSuggestions keeps the board readable.
const maxSuggestions = 3

func newReviewPanel(w *window) *reviewPanel {
	p := &reviewPanel{
		w:        w,
		reason:   sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		why:      style.NewHint("", fyne.TextAlignLeading),
		approve:  widget.NewButton("Approve", w.approve),
		override: widget.NewButton("Override", w.armOverride),
		moreTime: widget.NewButton("More time", w.moreTime),
		skip:     widget.NewButton("Skip", w.showSkip),
		request:  widget.NewButton("Request analysis", w.requestHere),
	}
	p.queue = sheet.New("Nothing waits for you. A position comes here when the solver is stuck on it.",
		sheet.Column{KeepEnd: true}, sheet.Column{Width: 140}, sheet.Column{Width: 48, Right: true})
	p.queue.OnTap = func(row int) { w.visitTarget(p.reviews[row].Target) }
	p.candidates = sheet.New("",
		sheet.Column{Title: "Candidate"}, sheet.Column{Title: "Score", Width: 56, Right: true},
		sheet.Column{Title: "Spent", Width: 58, Right: true}, sheet.Column{Title: "Estimate", Width: 68, Right: true})
	p.candidates.OnHover = func(row int) { w.board.hover(p.moveAt(row)) }
	p.candidates.OnTap = func(row int) {
		if move := p.moveAt(row); move != board.NoMove {
			w.board.moved(move)
		}
	}
	p.scores = plot.New("Score by depth", "No engine search here yet",
		func(depth float64) string { return fmt.Sprintf("%.0f", depth) }, p.nameScore)
	buttons := container.NewHBox(p.approve, p.override, p.moreTime, p.skip,
		widget.NewButton("Note", w.showNote), widget.NewButton("Undo", w.undoHere), p.request)
	p.why.Hide()
	top := container.NewVBox(atLeast(0, p.queue.HeightOf(3), p.queue), widget.NewSeparator(), p.reason)
	// The reason for a guided choice takes the place of the plot.
	p.body = container.New(halves{0.6}, p.candidates, container.NewStack(p.scores, p.why))
	p.tab = container.NewTabItem("Review", container.NewBorder(top, container.NewPadded(buttons), nil, nil, p.body))
	return p
}

func (p *reviewPanel) nameScore(pawns float64) string {
	for _, point := range p.here.Scores {
		if point.Pawns == pawns {
			return point.Score
		}
	}
	return ""
}

func (p *reviewPanel) waiting() int { return len(p.reviews) }

func (p *reviewPanel) current() bool { return p.subject == subjectOf(p.w.cursor.target()) }

func (p *reviewPanel) moveAt(row int) board.Move {
	if !p.current() || row < 0 || row >= len(p.here.Candidates) {
		return board.NoMove
	}
	return p.here.Candidates[row].Move
}

func (p *reviewPanel) suggestions() []board.Move {
	var moves []board.Move
	for row, candidate := range p.here.Candidates {
		if len(moves) < maxSuggestions && candidate.Score != "" {
			moves = append(moves, p.moveAt(row))
		}
	}
	return moves
}

// reload reads the queue also when the panel is hidden, since its tab shows the count.
func (p *reviewPanel) reload() {
	load(p.w, &p.queueFeed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]solverctl.Review, error) {
		return bench.Reviews(ctx)
	}, func(reviews []solverctl.Review) {
		p.reviews = reviews
		title := "Review"
		if len(reviews) > 0 {
			title = fmt.Sprintf("Review (%d)", len(reviews))
		}
		if title != p.tab.Text {
			p.tab.Text = title
			p.w.tabs.content.Refresh()
		}
		p.showQueue()
	})
	p.follow()
}

func (p *reviewPanel) follow() {
	w, c := p.w, p.w.cursor
	if !w.tabs.showing(p.tab) {
		return
	}
	p.showQueue()
	position, target := c.position(), c.target()
	steerable := position.Outcome() == board.Ongoing && c.winnerToMove()
	type reading struct {
		review solverctl.Review
		view   solverctl.View
	}
	load(w, &p.hereFeed, subjectOf(target), func(ctx context.Context, bench *solverctl.Workbench) (read reading, err error) {
		if read.view, err = bench.Look(ctx, target); err == nil && steerable {
			read.review, err = bench.Candidates(ctx, target)
		}
		return read, err
	}, func(read reading) {
		p.here, p.subject = advisedFirst(read.review), subjectOf(target)
		unsettled := position.Outcome() == board.Ongoing && (read.view.State == solverctl.Open || read.view.State == solverctl.Claimed)
		enable(p.approve, steerable && read.review.Move != board.NoMove)
		enable(p.override, steerable)
		enable(p.moreTime, unsettled)
		enable(p.skip, unsettled)
		enable(p.request, unsettled)
		p.showHere(steerable)
	})
}

// advisedFirst brings the guide's and the engine's moves up to the chosen one, where they show without scrolling.
func advisedFirst(review solverctl.Review) solverctl.Review {
	rank := func(c solverctl.Candidate) int {
		return -slices.Index([]board.Move{review.EngineMove, review.GuideMove, review.Move}, c.Move)
	}
	slices.SortStableFunc(review.Candidates, func(a, b solverctl.Candidate) int { return cmp.Compare(rank(a), rank(b)) })
	return review
}

// onBoard is the index of the board's position in the queue, or -1.
func (p *reviewPanel) onBoard() int {
	c := p.w.cursor
	return slices.IndexFunc(p.reviews, func(review solverctl.Review) bool {
		return review.Target.Winner == c.winner && sameLine(review.Target.Line, c.played())
	})
}

func (p *reviewPanel) showQueue() {
	rows, current := make([]sheet.Row, len(p.reviews)), p.onBoard()
	for i, review := range p.reviews {
		rows[i] = sheet.Row{Selected: i == current, Cells: []sheet.Cell{
			plain(lineText(review.Target.Line)),
			{Text: strings.ReplaceAll(string(review.Reason), "-", " "), Ink: theme.ColorNameWarning},
			muted(fmt.Sprintf("%.0f%%", 100*review.Share)),
		}}
	}
	p.queue.SetRows(rows)
}

func (p *reviewPanel) showHere(steerable bool) {
	switch {
	case p.here.Text != "":
		p.reason.SetCells(plain(sentence(p.here.Text)))
	case steerable:
		p.reason.SetCells(muted("The position on the board is not queued. You can steer it all the same."))
	default:
		p.reason.SetCells(muted("Candidates show when " + p.w.cursor.winner.Title() + " is to move."))
	}
	rows := make([]sheet.Row, len(p.here.Candidates))
	for i, candidate := range p.here.Candidates {
		name := marked(stateCell(solverctl.Result{State: candidate.State}).Mark, joined(candidate.SAN, advisersOf(p.here, candidate.Move)))
		name.Bold = candidate.Move == p.here.Move
		rows[i].Cells = []sheet.Cell{name, plain(candidate.Score), muted(phrase.Nodes(candidate.Effort)), muted(phrase.Nodes(candidate.Estimate))}
	}
	p.candidates.SetRows(rows)
	points := make([]plot.Point, len(p.here.Scores))
	for i, score := range p.here.Scores {
		points[i] = plot.Point{X: float64(score.Depth), Y: score.Pawns}
	}
	p.scores.SetPoints(points)
	p.why.SetText(sentence(p.here.Why))
	reveal(p.scores, steerable && p.here.Why == "")
	if reveal(p.why, p.here.Why != "") {
		p.body.Refresh()
	}
	p.w.board.showArrows()
}

func advisersOf(review solverctl.Review, move board.Move) string {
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

// next goes round the queue.
func (p *reviewPanel) next() {
	if len(p.reviews) == 0 {
		p.w.status.say("Nothing waits for review.")
		return
	}
	row := (p.onBoard() + 1) % len(p.reviews)
	p.visit(p.reviews[row].Target)
	p.queue.Reveal(row)
}

func (p *reviewPanel) visit(target solverctl.Target) {
	p.w.visitTarget(target)
	p.w.tabs.content.Select(p.tab)
}
