package dialog

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/boardview"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
)

// An editor sets a position up piece by piece, or from a FEN.
type editor struct {
	setup board.Setup
	view  *boardview.Board
	tool  *boardview.Editor

	brushes  map[board.Piece]*widget.Button
	variant  widgets.Choice[board.Variant]
	turn     widgets.Choice[board.Color]
	castling map[board.Castling]*widget.Check
	fen      *widgets.Field
	problem  *widget.Label
	accept   *widget.Button
	// source is the text that the setup was read from, until it is changed by hand.
	source string
	// filling is set while the program writes into the controls, whose callbacks must then keep still.
	filling bool
}

func EditPosition(h *Host, nav *model.Navigator) {
	position := nav.Cursor.Position()
	e := &editor{
		view: boardview.New(), tool: &boardview.Editor{}, fen: h.newField("", "Paste a FEN here"), problem: widgets.Paragraph(""),
		variant: widgets.NewChoice(position.Variant(), board.Variant.Title, board.Antichess, board.Atomic),
		turn:    widgets.NewChoice(position.Turn(), board.Color.Title, board.White, board.Black),
	}
	e.problem.Importance = widget.DangerImportance
	e.view.SetBottom(nav.Bottom)
	e.tool.OnChange = func(pieces [64]board.Piece) {
		// A position made by hand has no history.
		e.setup = board.Setup{Pieces: pieces}
		e.edited()
	}
	e.variant.OnChange(e.variantChosen)
	e.turn.OnChange(e.edited)
	e.fen.OnChanged = e.typed
	e.accept = widgets.PrimaryButton("Put it on the board", func() {
		if position, err := e.setup.Position(); err == nil {
			h.Close()
			nav.SetUp(board.Line{Start: position})
		}
	})
	presets := container.NewHBox(
		widget.NewButton("Start position", func() { e.fill(board.Start(e.variant.Value())) }),
		widget.NewButton("Empty board", func() {
			e.view.Edit(e.tool, [64]board.Piece{})
			e.tool.OnChange([64]board.Piece{})
		}))
	controls := container.NewVBox(e.palette(),
		style.NewHint("Choose a piece and click on squares, or choose the arrow and drag. A right click takes a piece away.", fyne.TextAlignLeading),
		widget.NewForm(widget.NewFormItem("Variant", e.variant.Radio), widget.NewFormItem("To move", e.turn.Radio), widget.NewFormItem("Castling", e.rights())),
		presets, e.problem)
	e.fill(position)
	e.choose(board.Piece{})
	h.Present("Edit position", "Cancel",
		container.NewBorder(nil, e.fen, widgets.AtLeast(416, 416, e.view), nil, container.NewPadded(controls)), e.accept)
}

func (e *editor) palette() fyne.CanvasObject {
	const side = 48
	e.brushes = map[board.Piece]*widget.Button{}
	grid := container.NewGridWithColumns(7)
	add := func(piece board.Piece) {
		e.brushes[piece] = widget.NewButton("", func() { e.choose(piece) })
		tile := container.NewStack(widgets.Strut(side, side), e.brushes[piece])
		if piece.Role != board.NoRole {
			tile.Add(container.New(layout.NewCustomPaddedLayout(4, 4, 4, 4), boardview.NewTile(piece)))
		}
		grid.Add(container.NewCenter(tile))
	}
	for _, side := range []board.Color{board.White, board.Black} {
		for role := board.King; role >= board.Pawn; role-- {
			add(board.Piece{Role: role, Color: side})
		}
		if side == board.White {
			add(board.Piece{})
			e.brushes[board.Piece{}].Icon = style.Pointer
		}
	}
	return grid
}

func (e *editor) rights() fyne.CanvasObject {
	e.castling = map[board.Castling]*widget.Check{}
	grid := container.NewGridWithColumns(2)
	for i, label := range []string{"White O-O", "White O-O-O", "Black O-O", "Black O-O-O"} {
		check := widget.NewCheck(label, func(bool) { e.edited() })
		e.castling[board.WhiteKingside<<i] = check
		grid.Add(check)
	}
	return grid
}

func (e *editor) choose(brush board.Piece) {
	e.tool.Brush = brush
	for piece, button := range e.brushes {
		widgets.Emphasise(button, piece == brush)
	}
}

// variantChosen reads the text again, since it may state castling rights for which the other variant had no use.
func (e *editor) variantChosen() {
	if e.filling {
		return
	}
	if e.source == "" {
		e.edited()
	} else if position, err := board.ParseFEN(e.variant.Value(), e.source); e.judge(err) {
		e.show(position)
	}
}

// edited takes the setup from the controls.
func (e *editor) edited() {
	if e.filling {
		return
	}
	e.source = ""
	e.setup.Variant, e.setup.Turn, e.setup.Castling = e.variant.Value(), e.turn.Value(), 0
	for right, check := range e.castling {
		widgets.Enable(check, e.setup.Variant == board.Atomic)
		if check.Checked {
			e.setup.Castling |= right
		}
	}
	position, err := e.setup.Position()
	e.filling = true
	if e.judge(err) {
		e.fen.SetText(position.FEN())
	} else {
		e.fen.SetText("")
	}
	e.filling = false
}

func (e *editor) typed(fen string) {
	if e.filling {
		return
	}
	e.source = fen
	if position, err := board.ParsePosition(e.variant.Value(), fen); e.judge(err) {
		e.show(position)
	}
}

func (e *editor) fill(position board.Position) {
	e.fen.SetText(position.FEN())
	e.judge(nil)
	e.show(position)
}

func (e *editor) show(position board.Position) {
	e.filling = true
	e.setup = position.Setup()
	e.view.Edit(e.tool, e.setup.Pieces)
	e.variant.Radio.SetSelected(position.Variant().Title())
	e.turn.Radio.SetSelected(position.Turn().Title())
	for right, check := range e.castling {
		check.SetChecked(position.Castling()&right != 0)
		widgets.Enable(check, position.Variant() == board.Atomic)
	}
	e.filling = false
}

// judge shows what is wrong with the position, and reports whether nothing is.
func (e *editor) judge(err error) bool {
	e.problem.SetText("")
	if err != nil {
		e.problem.SetText(display.Sentence(err.Error()))
	}
	widgets.Enable(e.accept, err == nil)
	return err == nil
}
