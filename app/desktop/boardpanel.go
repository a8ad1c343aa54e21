package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/boardview"
	"lastpiece/app/desktop/moveline"
	"lastpiece/app/desktop/style"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// boardFooterHeight is what the move line and the buttons need below the board.
const boardFooterHeight = 92

// A boardPanel is the board, the move line and the buttons that walk it.
type boardPanel struct {
	w       *window
	content fyne.CanvasObject
	view    *boardview.Board
	line    *moveline.Line

	// overriding makes the next move on the board an override.
	overriding bool
	// hovered is the move under the mouse in a table.
	hovered board.Move
}

func newBoardPanel(w *window) *boardPanel {
	p := &boardPanel{w: w, view: boardview.New()}
	p.line = moveline.New("Play a move on the board, or paste moves, a FEN or a PGN.", func(ply int) { w.visit(w.cursor.at(ply)) })
	p.view.OnMove = p.moved
	p.view.OnWheel = func(forward bool) {
		switch {
		case w.practice.active():
		case forward:
			w.forward()
		default:
			w.back()
		}
	}
	button := func(icon fyne.Resource, action func()) fyne.CanvasObject {
		return &widget.Button{Icon: icon, OnTapped: action, Importance: widget.LowImportance}
	}
	buttons := container.NewGridWithRows(1,
		button(theme.MediaSkipPreviousIcon(), w.home), button(style.Back, w.back),
		button(style.Forward, w.forward), button(theme.MediaSkipNextIcon(), w.end),
		button(style.Flip, p.view.Flip))
	p.content = container.New(boardColumn{}, p.view, style.Card(container.NewBorder(nil, buttons, nil, nil, p.line)))
	return p
}

func (p *boardPanel) moved(move board.Move) {
	switch w := p.w; {
	case w.practice.active():
		w.practice.try(move)
	case p.overriding:
		w.override(w.cursor, move)
	default:
		w.play(move)
	}
}

func (p *boardPanel) hover(move board.Move) {
	p.hovered = move
	p.showArrows()
}

func (p *boardPanel) show() {
	c := p.w.cursor
	p.view.SetPosition(c.position(), c.lastMove())
	p.line.SetLine(c.line, c.ply)
	p.showArrows()
}

func (p *boardPanel) showArrows() {
	w := p.w
	if w.practice.active() {
		p.view.SetArrows(w.practice.arrows())
		return
	}
	var arrows []boardview.Arrow
	taken := map[board.Square]board.Bitboard{}
	add := func(move board.Move, brush boardview.Brush) {
		if move != board.NoMove && !taken[move.From()].Has(move.To()) {
			taken[move.From()] |= move.To().Bit()
			arrows = append(arrows, boardview.ArrowOf(move, brush))
		}
	}
	if view, known := w.view(); known && w.settings.Arrows {
		add(view.Move, storedMoveBrush(view.State))
		if w.cursor.winnerToMove() {
			add(w.guide.move(), boardview.Purple)
		}
		if view.State.Closed() && !w.cursor.winnerToMove() && p.hovered == board.NoMove {
			add(mainMove(view, false), boardview.PaleGrey)
		}
		for _, row := range view.Rows {
			if row.Overridden {
				add(row.Move, boardview.Yellow)
			}
		}
	}
	add(p.hovered, boardview.PaleBlue)
	if w.settings.Arrows {
		for _, move := range w.tabs.suggestions() {
			add(move, boardview.PaleGrey)
		}
	}
	p.view.SetArrows(arrows)
}

// storedMoveBrush is green for a move that wins, and blue for one that is being tried.
func storedMoveBrush(state solverctl.State) boardview.Brush {
	if state.Closed() {
		return boardview.Green
	}
	return boardview.Blue
}

// boardColumn keeps the board square at the top, and gives the rest to the footer.
type boardColumn struct{}

func (boardColumn) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[0].MinSize().AddWidthHeight(0, boardFooterHeight)
}

func (boardColumn) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const gap = 4
	side := min(size.Width, size.Height-boardFooterHeight)
	objects[0].Resize(fyne.NewSize(size.Width, side))
	objects[1].Move(fyne.NewPos(0, side+gap))
	objects[1].Resize(fyne.NewSize(size.Width, size.Height-side-gap))
}
