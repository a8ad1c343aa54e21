package desktop

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

// An analysisPanel has the engine and the prover look at the board's position, while it is on show.
type analysisPanel struct {
	tab            *container.TabItem
	engine, prover *opinion
}

// An opinion is one analyst's half of the panel.
type opinion struct {
	w        *window
	content  fyne.CanvasObject
	on       *widget.Check
	about    *sheet.Strip
	sheet    *sheet.Sheet
	override *widget.Button
	offHint  string
	watch    watching

	// subject is the position being watched, or empty.
	subject string
	cancel  func()
	moves   []board.Move
}

// A finding is one report of an analyst, ready to be shown.
type finding struct {
	about string
	moves []board.Move
	rows  []sheet.Row
}

// A watching analyses a target in the background until ctx is done.
type watching func(ctx context.Context, bench *solverctl.Workbench, target solverctl.Target, report func(finding)) error

const engineLines = 4

func newAnalysisPanel(w *window) *analysisPanel {
	p := &analysisPanel{
		engine: newOpinion(w, "Engine", "Switch the engine on to see its best lines.", watchEngine,
			sheet.Column{Width: 64, Right: true}, sheet.Column{}),
		prover: newOpinion(w, "Prover", "Switch the prover on for a second opinion: the work that it expects for each move.", watchProver,
			sheet.Column{Title: "Move"}, sheet.Column{Title: "To prove", Width: 110, Right: true}, sheet.Column{Title: "To refute", Width: 110, Right: true}),
	}
	p.tab = container.NewTabItem("Analysis", container.NewGridWithRows(2, p.engine.content, p.prover.content))
	return p
}

func newOpinion(w *window, name, offHint string, watch watching, columns ...sheet.Column) *opinion {
	o := &opinion{
		w: w, offHint: offHint, watch: watch, cancel: func() {},
		about: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading), sheet: sheet.New(offHint, columns...),
	}
	o.on = w.newToggle(name, func(bool) { w.tabs.analysis.follow() })
	o.override = widget.NewButton("Override with its move", func() { w.override(w.cursor, o.moves[0]) })
	o.override.Disable()
	o.sheet.OnTap = func(row int) { w.board.moved(o.moves[row]) }
	o.sheet.OnHover = func(row int) {
		w.board.hover(board.NoMove)
		if row >= 0 {
			w.board.hover(o.moves[row])
		}
	}
	o.content = container.NewBorder(container.NewBorder(nil, nil, o.on, container.NewPadded(o.override), o.about), nil, nil, nil, o.sheet)
	return o
}

func (p *analysisPanel) follow() {
	visible := p.engine.w.tabs.showing(p.tab)
	p.engine.follow(visible)
	p.prover.follow(visible)
}

func (p *analysisPanel) restart() {
	p.engine.follow(false)
	p.prover.follow(false)
	p.follow()
}

func (p *analysisPanel) suggestions() []board.Move {
	if p.engine.subject != subjectOf(p.engine.w.cursor.target()) {
		return nil
	}
	return p.engine.moves[:min(len(p.engine.moves), maxSuggestions)]
}

func (o *opinion) follow(visible bool) {
	s, target := o.w.session, o.w.cursor.target()
	var subject string
	if visible && o.on.Checked {
		subject = subjectOf(target)
	}
	if subject == o.subject {
		return
	}
	o.cancel()
	o.subject = subject
	o.show(finding{})
	if subject == "" {
		o.sheet.SetHint(o.offHint)
		return
	}
	o.sheet.SetHint("Thinking…")
	o.cancel = ask(s, func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
		return nothing{}, o.watch(ctx, bench, target, func(found finding) {
			s.tell(func() {
				if o.subject == subject {
					o.show(found)
				}
			})
		})
	}, func(_ nothing, err error) {
		switch position := target.Line.End(); {
		case o.subject != subject || errors.Is(err, context.Canceled):
		case err != nil:
			o.sheet.SetHint(explain(err))
		case position.Outcome() != board.Ongoing:
			o.sheet.SetHint("The game is over.")
		}
	})
}

func (o *opinion) show(found finding) {
	o.moves = found.moves
	o.about.SetCells(muted(found.about))
	o.sheet.SetRows(found.rows)
	enable(o.override, len(o.moves) > 0 && o.w.cursor.winnerToMove())
	o.w.board.showArrows()
}

func watchEngine(ctx context.Context, bench *solverctl.Workbench, target solverctl.Target, report func(finding)) error {
	position := target.Line.End()
	return bench.WatchEngine(ctx, position, engineLines, func(view solverctl.EngineView) {
		found := finding{about: joined(fmt.Sprintf("depth %d", view.Depth), "scores for "+position.Turn().Title(), view.Name)}
		for _, line := range view.Lines {
			found.moves = append(found.moves, line.Moves[0])
			found.rows = append(found.rows, sheet.Row{Cells: []sheet.Cell{
				{Text: line.Score, Bold: true}, plain(board.Line{Start: position, Moves: line.Moves}.String()),
			}})
		}
		report(found)
	})
}

func watchProver(ctx context.Context, bench *solverctl.Workbench, target solverctl.Target, report func(finding)) error {
	position := target.Line.End()
	return bench.WatchProver(ctx, target, func(view solverctl.ProverView) {
		found := finding{about: joined(phrase.Nodes(max(1, view.Nodes))+" nodes", "trying to win for "+target.Winner.Title())}
		for _, candidate := range view.Candidates {
			prove, refute := phrase.Nodes(candidate.Proof), phrase.Nodes(candidate.Disproof)
			switch candidate.Verdict {
			case enginepool.Won:
				prove, refute = "win found", ""
			case enginepool.NoWin, enginepool.Unlikely:
				prove, refute = "", "no win found"
			case enginepool.Open:
			}
			found.moves = append(found.moves, candidate.Move)
			found.rows = append(found.rows, sheet.Row{Cells: []sheet.Cell{plain(position.SAN(candidate.Move)), plain(prove), plain(refute)}})
		}
		report(found)
	})
}
