// Package moveline shows moves as running text to click on.
package moveline

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets/style"
)

const (
	rowHeight  = 22
	margin     = 5
	padding    = 3
	indentStep = 16
	barWidth   = 3
)

// A Word is a move, or a word of a comment.
type Word struct {
	Text    string
	Ink     fyne.ThemeColorName
	Bold    bool
	Current bool
	// Prose sets the word as close to the next as in a sentence.
	Prose bool
	// Break starts a row. Indented holds for every row that the word starts.
	Break, Indented bool
}

// A Line shows as many rows as fit, and brings the current word among them when that changes.
type Line struct {
	widget.BaseWidget
	// OnTap hears a click on a word, and OnMenu a right click with its place on the canvas.
	OnTap  func(word int)
	OnMenu func(word int, at fyne.Position)

	hint  string
	words []Word
	// topRow is the first of the rows on show, and scrolled is set while the user has chosen it.
	topRow, shownRows, rows int
	scrolled                bool
	boxes                   []box
}

// A box is the place of a word that is on show.
type box struct {
	at    fyne.Position
	width float32
	word  int
}

// New is a line that shows a hint while it has no words.
func New(hint string) *Line {
	l := &Line{hint: hint}
	l.ExtendBaseWidget(l)
	return l
}

// Words is what the line holds.
func (l *Line) Words() []Word { return l.words }

// SetWords replaces the words, and costs nothing when they are the same.
func (l *Line) SetWords(words []Word) {
	if slices.Equal(words, l.words) {
		return
	}
	isCurrent := func(w Word) bool { return w.Current }
	l.scrolled = l.scrolled && slices.IndexFunc(words, isCurrent) == slices.IndexFunc(l.words, isCurrent)
	l.words = words
	l.Refresh()
}

func (l *Line) wordAt(point fyne.Position) (int, bool) {
	for _, b := range l.boxes {
		if at := point.Subtract(b.at); at.X >= 0 && at.X < b.width && at.Y >= 0 && at.Y < rowHeight {
			return b.word, true
		}
	}
	return 0, false
}

// Tapped is for Fyne.
func (l *Line) Tapped(event *fyne.PointEvent) {
	if word, found := l.wordAt(event.Position); found {
		l.OnTap(word)
	}
}

// TappedSecondary is for Fyne.
func (l *Line) TappedSecondary(event *fyne.PointEvent) {
	if word, found := l.wordAt(event.Position); found && l.OnMenu != nil {
		l.OnMenu(word, event.AbsolutePosition)
	}
}

// Scrolled is for Fyne.
func (l *Line) Scrolled(event *fyne.ScrollEvent) {
	l.topRow, l.scrolled = l.topRow-cmp.Compare(event.Scrolled.DY, 0), true
	l.Refresh()
}

// flow places the words, and keeps those of the rows on show.
func (l *Line) flow() {
	size := l.Size()
	var rows [][]box
	x, currentRow := size.Width, 0
	for i, word := range l.words {
		width := fyne.MeasureText(word.Text, theme.TextSize(), fyne.TextStyle{Bold: word.Bold}).Width + 2*padding
		if word.Prose {
			width -= padding / 2.0
		}
		if word.Break || x+width > size.Width-margin {
			rows, x = append(rows, nil), margin
			if word.Indented {
				x += indentStep
			}
		}
		last := len(rows) - 1
		rows[last] = append(rows[last], box{fyne.NewPos(x, 0), width, i})
		if word.Current {
			currentRow = last
		}
		x += width
	}
	l.rows, l.shownRows = len(rows), max(1, int((size.Height-margin)/rowHeight))
	if !l.scrolled {
		// A tall list also shows the row after, where a mark's better line begins.
		l.topRow = max(min(l.topRow, currentRow), currentRow-l.shownRows+1+min(2, l.shownRows/3))
	}
	l.topRow, l.boxes = max(0, min(l.topRow, l.rows-l.shownRows)), nil
	for row := l.topRow; row < min(l.rows, l.topRow+l.shownRows); row++ {
		for _, b := range rows[row] {
			b.at.Y = margin + float32(row-l.topRow)*rowHeight
			l.boxes = append(l.boxes, b)
		}
	}
}

// CreateRenderer is for Fyne.
func (l *Line) CreateRenderer() fyne.WidgetRenderer {
	r := &renderer{line: l}
	r.Redraw = r.Refresh
	r.Layout(l.Size())
	return r
}

type renderer struct {
	style.Drawing
	line *Line
}

func (r *renderer) MinSize() fyne.Size { return fyne.NewSize(100, rowHeight+margin) }

func (r *renderer) Refresh() {
	l, size := r.line, r.line.Size()
	l.flow()
	r.Drawn = nil
	if len(l.words) == 0 {
		r.write(Word{Text: l.hint, Ink: style.Muted}, fyne.NewPos(margin, margin))
	}
	for _, b := range l.boxes {
		word := l.words[b.word]
		if word.Current {
			r.fill(cmp.Or(word.markInk(), theme.ColorNamePrimary), b.at, fyne.NewSize(b.width, rowHeight))
			word.Ink = theme.ColorNameForegroundOnPrimary
		}
		r.write(word, b.at)
	}
	if row := size.Height / float32(l.rows); l.rows > l.shownRows {
		r.fill(theme.ColorNameScrollBar, fyne.NewPos(size.Width-barWidth, row*float32(l.topRow)), fyne.NewSize(barWidth, row*float32(l.shownRows)))
	}
	canvas.Refresh(l)
}

// markInk lets a blunder keep its colour while it is the current move.
func (w Word) markInk() fyne.ThemeColorName {
	if w.Ink == theme.ColorNameError {
		return w.Ink
	}
	return ""
}

func (r *renderer) fill(ink fyne.ThemeColorName, at fyne.Position, size fyne.Size) {
	ground := &canvas.Rectangle{FillColor: theme.Color(ink), CornerRadius: 3}
	ground.Move(at)
	ground.Resize(size)
	r.Drawn = append(r.Drawn, ground)
}

func (r *renderer) write(word Word, at fyne.Position) {
	face := fyne.TextStyle{Bold: word.Bold}
	text := canvas.NewText(style.Fit(word.Text, r.line.Size().Width-at.X-padding, theme.TextSize(), face, false), theme.Color(cmp.Or(word.Ink, theme.ColorNameForeground)))
	text.TextStyle = face
	text.Resize(text.MinSize())
	text.Move(at.AddXY(padding, (rowHeight-text.Size().Height)/2))
	r.Drawn = append(r.Drawn, text)
}
