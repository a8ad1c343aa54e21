package boardview

import (
	"image"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"lastpiece/app/desktop/widgets/style"
	"lastpiece/board"
)

var (
	lightSquare  = color.NRGBA{240, 217, 181, 255}
	darkSquare   = color.NRGBA{181, 136, 99, 255}
	lastMoveTint = color.NRGBA{155, 199, 0, 105}
	selectedTint = color.NRGBA{20, 85, 30, 128}
	hoverTint    = color.NRGBA{20, 85, 30, 70}
	targetColor  = color.NRGBA{20, 85, 30, 128}
	forcedColor  = color.NRGBA{205, 62, 30, 225}
	checkTint    = color.NRGBA{230, 20, 20, 150}
	chooserVeil  = color.NRGBA{22, 21, 18, 170}
	chooserDisc  = color.NRGBA{200, 198, 194, 255}
)

const minBoardSide = 240

// A figure is a piece's image, drawn again only when the piece changes.
type figure struct {
	piece board.Piece
	image *canvas.Raster
}

func newFigure() *figure {
	f := &figure{}
	f.image = newPieceImage(func() board.Piece { return f.piece })
	return f
}

func (f *figure) set(piece board.Piece) {
	if piece != f.piece {
		f.piece = piece
		f.image.Refresh()
	}
}

// A scene is the board's renderer.
type scene struct {
	style.Drawing
	board *Board

	squares      *canvas.Raster
	files, ranks [8]*canvas.Text
	marks        [64]*canvas.Rectangle
	targets      [64]*canvas.Circle
	figures      [64]*figure
	lifted       *figure

	arrowLayer  *canvas.Raster
	shownArrows []Arrow
	shownBottom board.Color

	veil    *canvas.Rectangle
	discs   [5]*canvas.Circle
	choices [5]*figure

	motion motion
}

func newScene(b *Board) *scene {
	s := &scene{board: b, lifted: newFigure(), veil: canvas.NewRectangle(chooserVeil), motion: newMotion()}
	s.Redraw = s.Refresh
	s.squares = canvas.NewRaster(func(_, _ int) image.Image { return checkers() })
	s.squares.ScaleMode = canvas.ImageScalePixels
	s.arrowLayer = canvas.NewRaster(func(width, _ int) image.Image { return drawArrows(s.shownArrows, s.shownBottom, width) })
	for square := range s.figures {
		s.marks[square], s.targets[square], s.figures[square] = &canvas.Rectangle{}, &canvas.Circle{}, newFigure()
	}
	for i := range s.files {
		s.files[i], s.ranks[i] = &canvas.Text{}, &canvas.Text{}
	}
	for i := range s.choices {
		s.discs[i], s.choices[i] = canvas.NewCircle(chooserDisc), newFigure()
	}
	return s
}

// checkers has a pixel a square. It is the same from either side.
func checkers() image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	for i := range 64 {
		picture.SetNRGBA(i%8, i/8, squareColor(i%8+i/8))
	}
	return picture
}

func squareColor(stepsFromCorner int) color.NRGBA {
	if stepsFromCorner%2 == 0 {
		return lightSquare
	}
	return darkSquare
}

func (s *scene) grid() grid {
	scale := float32(1)
	if surface := fyne.CurrentApp().Driver().CanvasForObject(s.board); surface != nil {
		scale = surface.Scale()
	}
	return newGrid(s.board.Size(), scale, s.board.bottom)
}

func (s *scene) MinSize() fyne.Size { return fyne.NewSquareSize(minBoardSide) }

// Refresh lists what is to be seen, from the back to the front.
func (s *scene) Refresh() {
	g := s.grid()
	g.cover(s.squares)
	g.cover(s.arrowLayer)
	s.Drawn = []fyne.CanvasObject{s.squares}
	s.addMarks(g)
	s.addCoordinates(g)
	s.addTargets(g)
	s.addPieces(g)
	s.Drawn = append(s.Drawn, s.arrowLayer, s.motion.blast)
	s.showArrows()
	s.addLifted(g)
	s.addChooser(g)
	canvas.Refresh(s.squares)
}

func (s *scene) addMarks(g grid) {
	b := s.board
	var tints [64]color.NRGBA
	if b.last != board.NoMove {
		tints[b.last.From()], tints[b.last.To()] = lastMoveTint, lastMoveTint
	}
	if b.editor == nil && b.position.InCheck() {
		tints[b.position.Pieces(b.position.Turn(), board.King).First()] = checkTint
	}
	if b.hand.selected != board.NoSquare {
		tints[b.hand.selected] = selectedTint
	}
	if over := g.squareAt(b.hand.at); b.hand.dragging && over != board.NoSquare && b.targets(b.hand.selected).Has(over) {
		tints[over] = hoverTint
	}
	forced := b.forcedCapturers()
	for square := range board.NoSquare {
		if tints[square].A == 0 && !forced.Has(square) {
			continue
		}
		mark := s.marks[square]
		mark.FillColor, mark.StrokeColor, mark.StrokeWidth = tints[square], color.Transparent, 0
		if forced.Has(square) {
			mark.StrokeColor, mark.StrokeWidth = forcedColor, g.cell/20
		}
		g.place(mark, square, 1)
		s.Drawn = append(s.Drawn, mark)
	}
}

func (s *scene) addCoordinates(g grid) {
	write := func(text *canvas.Text, name string, ink color.Color) {
		size := max(9, g.cell*0.18)
		if text.Text != name || text.TextSize != size {
			text.Text, text.TextSize, text.Color, text.TextStyle.Bold = name, size, ink, true
			text.Resize(text.MinSize())
			text.Refresh()
		}
		s.Drawn = append(s.Drawn, text)
	}
	margin := g.cell / 24
	for i := range 8 {
		low, right := g.squareIn(i, 7), g.squareIn(7, i)
		write(s.files[i], low.File().String(), squareColor(i))
		s.files[i].Move(g.corner(low).AddXY(margin, g.cell-s.files[i].Size().Height))
		write(s.ranks[i], right.Rank().String(), squareColor(i))
		s.ranks[i].Move(g.corner(right).AddXY(g.cell-s.ranks[i].Size().Width-margin, 0))
	}
}

// addTargets puts a dot where the selected piece can go, and a ring round what it can take.
func (s *scene) addTargets(g grid) {
	for square := range s.board.targets(s.board.hand.selected).Squares() {
		target := s.targets[square]
		if s.board.pieces[square].Role == board.NoRole {
			target.FillColor, target.StrokeColor, target.StrokeWidth = targetColor, color.Transparent, 0
			g.place(target, square, 0.28)
		} else {
			target.FillColor, target.StrokeColor, target.StrokeWidth = color.Transparent, targetColor, g.cell/11
			g.place(target, square, 1)
		}
		s.Drawn = append(s.Drawn, target)
	}
}

func (s *scene) addPieces(g grid) {
	for square := range board.NoSquare {
		piece, figure := s.board.pieces[square], s.figures[square]
		if piece.Role == board.NoRole || square == s.motion.arriving {
			continue
		}
		figure.set(piece)
		figure.image.Translucency = 0
		if s.board.hand.dragging && square == s.board.hand.selected {
			figure.image.Translucency = 0.7
		}
		g.place(figure.image, square, 1)
		s.Drawn = append(s.Drawn, figure.image)
	}
}

// addLifted puts the piece that is dragged or slides above all others.
func (s *scene) addLifted(g grid) {
	switch hand := s.board.hand; {
	case hand.dragging:
		s.lifted.set(s.board.pieces[hand.selected])
		s.lifted.image.Move(hand.at.SubtractXY(g.cell/2, g.cell/2))
	case s.motion.arriving != board.NoSquare:
		s.lifted.set(s.board.pieces[s.motion.arriving])
	default:
		return
	}
	s.lifted.image.Resize(fyne.NewSquareSize(g.cell))
	s.Drawn = append(s.Drawn, s.lifted.image)
}

func (s *scene) addChooser(g grid) {
	if s.board.promoting == nil {
		return
	}
	g.cover(s.veil)
	s.Drawn = append(s.Drawn, s.veil)
	for i, move := range s.board.promoting {
		square := promotionSquare(move, i)
		s.choices[i].set(board.Piece{Role: move.Promotion(), Color: s.board.position.Turn()})
		g.place(s.discs[i], square, 0.98)
		g.place(s.choices[i].image, square, 0.8)
		s.Drawn = append(s.Drawn, s.discs[i], s.choices[i].image)
	}
}

func (s *scene) showArrows() {
	b := s.board
	arrows := slices.Concat(b.arrows, b.drawn)
	if sketch := b.hand.sketch; sketch.From != board.NoSquare && sketch.To != board.NoSquare {
		arrows = append(arrows, sketch)
	}
	if !slices.Equal(arrows, s.shownArrows) || b.bottom != s.shownBottom {
		s.shownArrows, s.shownBottom = arrows, b.bottom
		s.arrowLayer.Refresh()
	}
}
