package panel

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/moveline"
	"lastpiece/app/desktop/widgets/plot"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl/analysis"
)

// A Game shows the move list with its variations, and who is proven to win after each move of its main line.
type Game struct {
	games *model.Games
	nav   *model.Navigator

	Tab
	Summary                        *sheet.Strip
	Strip                          *plot.Strip
	List                           *moveline.Line
	Next, TryAgain, export, choose *widget.Button
	places                         []*place
}

func NewGame(games *model.Games, nav *model.Navigator, show *Dialogs) *Game {
	p := &Game{
		games: games, nav: nav,
		Summary: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading), Strip: plot.NewStrip(),
		List: moveline.New("Paste a game or open a PGN file, to see where it was won and lost."),
		Next: widget.NewButton("Next blunder", games.NextBlunder), TryAgain: widget.NewButton("Try again", games.TryAgain),
		export: widget.NewButton("Export…", show.ExportGame), choose: widget.NewButton("Games…", show.Games),
	}
	p.Strip.OnTap = games.Visit
	p.List.OnTap = func(word int) { nav.Visit(nav.Cursor.To(p.lineTo(word))) }
	p.List.OnMenu = func(word int, at fyne.Position) {
		line := p.lineTo(word)
		item := fyne.NewMenuItem("Delete from here", func() { games.Delete(line) })
		item.Disabled = len(line.Moves) == 0 || !games.List.CanDelete(line)
		widgets.PopUp(p.List, at, item)
	}
	buttons := container.NewBorder(nil, nil, container.NewHBox(p.Next, p.TryAgain), container.NewHBox(widget.NewButton("Open…", show.OpenGames), p.choose, p.export))
	p.Item = container.NewTabItem("Game", container.NewBorder(container.NewVBox(p.Summary, p.Strip), container.NewPadded(buttons), nil, nil, p.List))
	p.shown.Listen(func() { games.Watch(p.Showing) })
	games.Changed.Listen(p.show)
	return p
}

func (p *Game) lineTo(word int) board.Line {
	return board.Line{Start: p.games.List.Tree.Start, Moves: p.places[word].moves()}
}

func (p *Game) show() {
	if !p.Showing {
		return
	}
	review, played := p.games.Review(), p.nav.Cursor.Played()
	text := writeTree(p.games.List.Tree, played, review)
	p.places = text.places
	p.List.SetWords(text.words)

	steps := make([]plot.Step, len(review.Line.Moves)+1)
	for ply, verdict := range review.Verdicts {
		steps[ply].Outcome = verdict.Outcome
		_, steps[ply].Marked = review.BlunderAt(ply)
	}
	if board.StartsWith(review.Line, played) {
		steps[len(played.Moves)].Current = len(steps) > 1
	}
	p.Strip.SetSteps(steps)
	p.Summary.SetCells(sheet.Cell{Text: p.title(), Bold: true}, widgets.Muted(p.standing(review)))
	_, marked := p.games.Blunder()
	widgets.Enable(p.Next, len(review.Blunders) > 0)
	widgets.Enable(p.TryAgain, marked)
	widgets.Enable(p.export, len(steps) > 1)
	widgets.Enable(p.choose, len(p.games.All) > 0)
}

func (p *Game) title() string {
	game, found := p.games.OnBoard()
	switch {
	case !found:
		return "The moves so far"
	case len(p.games.All) == 1:
		return display.Abridged(display.Players(game.Game), 32)
	}
	return fmt.Sprintf("%s (%d of %d)", display.Abridged(display.Players(game.Game), 26), p.games.Index+1, len(p.games.All))
}

func (p *Game) standing(review analysis.Review) string {
	if len(review.Verdicts) == 0 {
		return ""
	}
	var searching string
	if p.games.Searching {
		searching = "searching…"
	} else if p.games.SearchIsOff() {
		searching = "the search is off"
	}
	return display.Joined(display.Counted(len(review.Blunders), "blunder"), fmt.Sprintf("%d of %d proven", review.Proven(), len(review.Verdicts)), searching)
}
