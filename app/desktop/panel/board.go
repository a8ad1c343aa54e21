package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets/boardview"
	"lastpiece/app/desktop/widgets/moveline"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/board"
	"lastpiece/solverctl/shipped"
	"lastpiece/solverctl/solution"
)

// BoardFooterHeight is what the move line and the buttons need below the board.
const BoardFooterHeight = 92

// A Board is the board, the move line and the buttons that walk it.
type Board struct {
	nav      *model.Navigator
	practice *model.Practice
	prefs    *model.Preferences
	guide    *model.Guide
	games    *model.Games

	Content     fyne.CanvasObject
	View        *boardview.Board
	Line        *moveline.Line
	suggestions func() []board.Move
}

func NewBoard(nav *model.Navigator, practice *model.Practice, prefs *model.Preferences, guide *model.Guide, games *model.Games, suggestions func() []board.Move) *Board {
	p := &Board{nav: nav, practice: practice, prefs: prefs, guide: guide, games: games, View: boardview.New(), suggestions: suggestions}
	p.Line = moveline.New("Play a move on the board, or paste moves, a FEN or a PGN.")
	p.Line.OnTap = func(word int) { nav.Visit(nav.Cursor.At(word + 1)) }
	p.View.OnMove = nav.EnterOnBoard
	p.View.OnWheel = func(forward bool) {
		switch {
		case practice.Active():
		case forward:
			nav.Forward()
		default:
			nav.Back()
		}
	}
	button := func(icon fyne.Resource, action func()) fyne.CanvasObject {
		return &widget.Button{Icon: icon, OnTapped: action, Importance: widget.LowImportance}
	}
	buttons := container.NewGridWithRows(1,
		button(theme.MediaSkipPreviousIcon(), nav.Home), button(style.Back, nav.Back),
		button(style.Forward, nav.Forward), button(theme.MediaSkipNextIcon(), nav.End),
		button(style.Flip, nav.Flip))
	p.Content = container.New(boardColumn{}, p.View, style.Card(container.NewBorder(nil, buttons, nil, nil, p.Line)))
	model.ListenTo(p.show, &nav.Changed, &games.Changed)
	nav.ArrowsChanged.Listen(p.showArrows)
	return p
}

func (p *Board) show() {
	c := p.nav.Cursor
	if p.View.Bottom() != p.nav.Bottom {
		p.View.Flip()
	}
	p.View.SetPosition(c.Position(), c.LastMove())
	p.Line.SetWords(lineWords(c.Line, c.Ply, p.games.Review()))
	p.showArrows()
}

func (p *Board) showArrows() {
	var arrows []boardview.Arrow
	taken := map[board.Square]board.Bitboard{}
	add := func(move board.Move, brush boardview.Brush) {
		if move != board.NoMove && !taken[move.From()].Has(move.To()) {
			taken[move.From()] |= move.To().Bit()
			arrows = append(arrows, boardview.ArrowOf(move, brush))
		}
	}
	if p.practice.Active() {
		brush := boardview.Green
		if p.practice.Tone == model.Blame {
			brush = boardview.Red
		}
		add(p.practice.Round.Shown, brush)
		add(p.practice.Round.Refutation, boardview.PaleGrey)
		p.View.SetArrows(arrows)
		return
	}
	if view, known := p.nav.View(); known && p.prefs.Settings.Arrows {
		if found := p.nav.Lookup.Analysis; view.State != solution.Proven && found.Wins(found.Position.Turn()) {
			add(found.Best(), boardview.Green)
		}
		add(view.Move, storedMoveBrush(view))
		if p.nav.Cursor.WinnerToMove() {
			add(p.guide.Move(), boardview.Purple)
		}
		if view.State.Closed() && !p.nav.Cursor.WinnerToMove() && p.nav.Hovered == board.NoMove {
			add(model.MainMove(view, false), boardview.PaleGrey)
		}
		for _, row := range view.Rows {
			if row.Overridden {
				add(row.Move, boardview.Yellow)
			}
		}
	}
	add(p.nav.Hovered, boardview.PaleBlue)
	if p.prefs.Settings.Arrows {
		for _, move := range p.suggestions() {
			add(move, boardview.PaleGrey)
		}
	}
	p.View.SetArrows(arrows)
}

// storedMoveBrush is green for a move that wins, purple for a guide's, and blue for one that is being tried.
func storedMoveBrush(view solution.View) boardview.Brush {
	switch {
	case view.State.Closed():
		return boardview.Green
	case view.Source == shipped.Source:
		return boardview.Purple
	}
	return boardview.Blue
}

// boardColumn keeps the board square at the top, and gives the rest to the footer.
type boardColumn struct{}

func (boardColumn) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[0].MinSize().AddWidthHeight(0, BoardFooterHeight)
}

func (boardColumn) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const gap = 4
	side := min(size.Width, size.Height-BoardFooterHeight)
	objects[0].Resize(fyne.NewSize(size.Width, side))
	objects[1].Move(fyne.NewPos(0, side+gap))
	objects[1].Resize(fyne.NewSize(size.Width, size.Height-side-gap))
}
