package panel

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// An Analysis has the engine and the prover look at the board's position, while it is on show.
type Analysis struct {
	Tab
	Engine, Prover *analyst
}

// An analyst is one analyst's half of the panel.
type analyst struct {
	file     *model.File
	nav      *model.Navigator
	content  fyne.CanvasObject
	On       *widget.Check
	about    *sheet.Strip
	Sheet    *sheet.Sheet
	Override *widget.Button
	offHint  string
	watch    opinionSource

	// subject is the position being watched, or empty.
	subject string
	cancel  func()
	Moves   []board.Move
}

// An analystReport is one report of an analyst, ready to be shown.
type analystReport struct {
	about string
	moves []board.Move
	rows  []sheet.Row
}

// An opinionSource analyses a target in the background until ctx is done.
type opinionSource func(ctx context.Context, bench *solverctl.Workbench, target solution.Target, report func(analystReport)) error

const engineLines = 4

func NewAnalysis(file *model.File, nav *model.Navigator, decisions *model.Decisions) *Analysis {
	p := &Analysis{}
	p.Engine = newOpinion(file, nav, decisions, &p.Tab, "Engine", "Switch the engine on to see its best lines.", watchEngine,
		sheet.Column{Width: 76, Right: true}, sheet.Column{})
	p.Prover = newOpinion(file, nav, decisions, &p.Tab, "Prover", "Switch the prover on for a second opinion: the time that it expects each move to take on one core.", watchProver,
		sheet.Column{Title: "Move"}, sheet.Column{Title: "To prove", Width: 110, Right: true}, sheet.Column{Title: "To refute", Width: 110, Right: true},
		sheet.Column{Title: "Nodes", Width: 70, Right: true})
	p.Item = container.NewTabItem("Analysis", container.NewGridWithRows(2, p.Engine.content, p.Prover.content))
	p.suggest = func() []board.Move {
		if p.Engine.subject != model.TargetID(nav.Cursor.Target()) {
			return nil
		}
		return p.Engine.Moves[:min(len(p.Engine.Moves), maxSuggestions)]
	}
	return p
}

func newOpinion(file *model.File, nav *model.Navigator, decisions *model.Decisions, in *Tab, name, offHint string, watch opinionSource, columns ...sheet.Column) *analyst {
	o := &analyst{
		file: file, nav: nav, offHint: offHint, watch: watch, cancel: func() {},
		about: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading), Sheet: sheet.New(offHint, columns...),
	}
	follow := func() { o.follow(in.Showing) }
	model.ListenTo(follow, &nav.Moved, &in.shown)
	file.Reopened.Listen(func() { o.follow(false) }, follow)
	o.On = widgets.NewToggle(name, func(bool) { follow() })
	o.Override = widget.NewButton("Override with its move", func() { decisions.Override(nav.Cursor, o.Moves[0]) })
	o.Override.Disable()
	o.Sheet.OnTap = func(row int) { nav.Enter(o.Moves[row]) }
	o.Sheet.OnHover = func(row int) {
		nav.Hover(board.NoMove)
		if row >= 0 {
			nav.Hover(o.Moves[row])
		}
	}
	o.content = container.NewBorder(container.NewBorder(nil, nil, o.On, container.NewPadded(o.Override), o.about), nil, nil, nil, o.Sheet)
	return o
}

func (o *analyst) follow(visible bool) {
	s, target := o.file.Session, o.nav.Cursor.Target()
	var subject string
	if visible && o.On.Checked {
		subject = model.TargetID(target)
	}
	if subject == o.subject {
		return
	}
	o.cancel()
	o.subject = subject
	o.show(analystReport{})
	if subject == "" {
		o.Sheet.SetHint(o.offHint)
		return
	}
	o.Sheet.SetHint("Thinking…")
	o.cancel = model.Ask(s, func(ctx context.Context, bench *solverctl.Workbench) (model.Nothing, error) {
		return model.Nothing{}, o.watch(ctx, bench, target, func(found analystReport) {
			s.Post(func() {
				if o.subject == subject {
					o.show(found)
				}
			})
		})
	}, func(_ model.Nothing, err error) {
		switch position := target.Line.End(); {
		case o.subject != subject || errors.Is(err, context.Canceled):
		case err != nil:
			o.Sheet.SetHint(model.Explain(err))
		case position.Outcome() != board.Ongoing:
			o.Sheet.SetHint("The game is over.")
		}
	})
}

func (o *analyst) show(found analystReport) {
	o.Moves = found.moves
	o.about.SetCells(widgets.Muted(found.about))
	o.Sheet.SetRows(found.rows)
	widgets.Enable(o.Override, len(o.Moves) > 0 && o.nav.Cursor.WinnerToMove())
	o.nav.ArrowsChanged.Fire()
}

func watchEngine(ctx context.Context, bench *solverctl.Workbench, target solution.Target, report func(analystReport)) error {
	position := target.Line.End()
	return bench.Runners.WatchEngine(ctx, position, engineLines, func(view job.EngineView) {
		found := analystReport{about: display.Joined(fmt.Sprintf("depth %d", view.Depth), "scores for "+position.Turn().Title(), view.Name)}
		for _, line := range view.Lines {
			found.moves = append(found.moves, line.Moves[0])
			found.rows = append(found.rows, sheet.Row{Cells: []sheet.Cell{
				{Text: display.Score(line.Score), Bold: true}, widgets.Plain(board.Line{Start: position, Moves: line.Moves}.String()),
			}})
		}
		report(found)
	})
}

func watchProver(ctx context.Context, bench *solverctl.Workbench, target solution.Target, report func(analystReport)) error {
	position := target.Line.End()
	return bench.Runners.WatchProver(ctx, target, func(view job.ProverView) {
		found := analystReport{about: display.Joined(display.Nodes(max(1, view.Nodes))+" nodes", "trying to win for "+target.Winner.Title())}
		for _, candidate := range view.Candidates {
			prove, refute := display.WorkLeft(analysis.Expected(candidate.Proof)), display.WorkLeft(analysis.Expected(candidate.Disproof))
			switch candidate.Verdict {
			case enginepool.Won:
				prove, refute = "win found", ""
			case enginepool.NoWin, enginepool.Unlikely:
				prove, refute = "", "no win found"
			case enginepool.Open:
			}
			found.moves = append(found.moves, candidate.Move)
			found.rows = append(found.rows, sheet.Row{Cells: []sheet.Cell{
				widgets.Plain(position.SAN(candidate.Move)), widgets.Plain(prove), widgets.Plain(refute), widgets.Muted(display.Nodes(candidate.Spent)),
			}})
		}
		report(found)
	})
}
