// Package moveline shows a line of moves as running text to click on.
package moveline

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets/style"
	"lastpiece/board"
)

const (
	rowHeight = 22
	margin    = 5
	padding   = 3
)

// A Line shows as many rows as fit, always with the current move among them.
type Line struct {
	widget.BaseWidget
	hint  string
	onTap func(ply int)

	line  board.Line
	words []string
	ply   int
	// topRow is the first row on show.
	topRow int
	boxes  []box
}

// A box is the place of a move that is on show.
type box struct {
	at    fyne.Position
	width float32
	ply   int
}

// New is a line that shows a hint while it has no moves. onTap hears the ply after the move that was clicked.
func New(hint string, onTap func(ply int)) *Line {
	l := &Line{hint: hint, onTap: onTap}
	l.ExtendBaseWidget(l)
	return l
}

// SetLine shows a line with the board after so many of its plies.
func (l *Line) SetLine(line board.Line, ply int) {
	same := line.Start == l.line.Start && slices.Equal(line.Moves, l.line.Moves)
	if same && ply == l.ply {
		return
	}
	if !same {
		l.line, l.words = line, wordsOf(line)
	}
	l.ply = ply
	l.Refresh()
}

func wordsOf(line board.Line) []string {
	words := make([]string, len(line.Moves))
	position := line.Start
	for i, move := range line.Moves {
		words[i] = position.SAN(move)
		if position.Turn() == board.White {
			words[i] = fmt.Sprintf("%d.%s", position.MoveNumber(), words[i])
		} else if i == 0 {
			words[i] = fmt.Sprintf("%d...%s", position.MoveNumber(), words[i])
		}
		position.Play(move)
	}
	return words
}

// Tapped is for Fyne.
func (l *Line) Tapped(event *fyne.PointEvent) {
	for _, b := range l.boxes {
		if at := event.Position.Subtract(b.at); at.X >= 0 && at.X < b.width && at.Y >= 0 && at.Y < rowHeight {
			l.onTap(b.ply)
			return
		}
	}
}

// Scrolled steps through the line, which brings its other rows into view.
func (l *Line) Scrolled(event *fyne.ScrollEvent) {
	if event.Scrolled.DY < 0 {
		l.onTap(l.ply + 1)
	} else if event.Scrolled.DY > 0 {
		l.onTap(l.ply - 1)
	}
}

// flow places the moves, and keeps those of the rows on show.
func (l *Line) flow() {
	size := l.Size()
	var rows [][]box
	x, currentRow := size.Width, 0
	for i, word := range l.words {
		width := fyne.MeasureText(word, theme.TextSize(), fyne.TextStyle{}).Width + 2*padding
		if x+width > size.Width-margin {
			rows, x = append(rows, nil), margin
		}
		last := len(rows) - 1
		rows[last] = append(rows[last], box{fyne.NewPos(x, 0), width, i + 1})
		if i+1 == l.ply {
			currentRow = last
		}
		x += width
	}
	shown := max(1, int((size.Height-margin)/rowHeight))
	l.topRow = max(0, min(l.topRow, currentRow, len(rows)-shown), currentRow-shown+1)
	l.boxes = nil
	for row := l.topRow; row < min(len(rows), l.topRow+shown); row++ {
		for _, b := range rows[row] {
			b.at.Y = margin + float32(row-l.topRow)*rowHeight
			l.boxes = append(l.boxes, b)
		}
	}
}

// CreateRenderer is for Fyne.
func (l *Line) CreateRenderer() fyne.WidgetRenderer {
	r := &renderer{line: l}
	r.Layout(l.Size())
	return r
}

type renderer struct {
	size    style.LastSize
	line    *Line
	objects []fyne.CanvasObject
}

func (r *renderer) Destroy()                     {}
func (r *renderer) MinSize() fyne.Size           { return fyne.NewSize(100, rowHeight+margin) }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *renderer) Layout(size fyne.Size) {
	if r.size.Changed(size) {
		r.Refresh()
	}
}

func (r *renderer) Refresh() {
	l := r.line
	l.flow()
	r.objects = nil
	if len(l.words) == 0 {
		hint := style.Fit(l.hint, l.Size().Width-2*(margin+padding), theme.TextSize(), fyne.TextStyle{}, false)
		r.write(hint, fyne.NewPos(margin, margin), style.Muted)
	}
	for _, b := range l.boxes {
		ink := theme.ColorNameForeground
		if b.ply == l.ply {
			ink = theme.ColorNameForegroundOnPrimary
			ground := &canvas.Rectangle{FillColor: theme.Color(theme.ColorNamePrimary), CornerRadius: 3}
			ground.Move(b.at)
			ground.Resize(fyne.NewSize(b.width, rowHeight))
			r.objects = append(r.objects, ground)
		} else if b.ply > l.ply {
			ink = style.Muted
		}
		r.write(l.words[b.ply-1], b.at, ink)
	}
	canvas.Refresh(l)
}

func (r *renderer) write(word string, at fyne.Position, ink fyne.ThemeColorName) {
	text := canvas.NewText(word, theme.Color(ink))
	text.Resize(text.MinSize())
	text.Move(at.AddXY(padding, (rowHeight-text.Size().Height)/2))
	r.objects = append(r.objects, text)
}
