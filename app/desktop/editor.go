package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/boardview"
	"lastpiece/app/desktop/style"
	"lastpiece/board"
)

// An editor sets a position up piece by piece, or from a FEN.
type editor struct {
	setup board.Setup
	view  *boardview.Board
	tool  *boardview.Editor

	brushes  map[board.Piece]*widget.Button
	variant  choice[board.Variant]
	turn     choice[board.Color]
	castling map[board.Castling]*widget.Check
	fen      *field
	problem  *widget.Label
	accept   *widget.Button
	// source is the text that the setup was read from, until it is changed by hand.
	source string
	// filling is set while the program writes into the controls, whose callbacks must then keep still.
	filling bool
}

func (w *window) showEditor() {
	position := w.cursor.position()
	e := &editor{
		view: boardview.New(), tool: &boardview.Editor{}, fen: w.newField("", "Paste a FEN here"), problem: paragraph(""),
		variant: newChoice(position.Variant(), board.Variant.Title, board.Antichess, board.Atomic),
		turn:    newChoice(position.Turn(), board.Color.Title, board.White, board.Black),
	}
	e.problem.Importance = widget.DangerImportance
	e.view.SetBottom(w.board.view.Bottom())
	e.tool.OnChange = func(pieces [64]board.Piece) {
		// A position made by hand has no history.
		e.setup = board.Setup{Pieces: pieces}
		e.edited()
	}
	e.variant.onChange(e.variantChosen)
	e.turn.onChange(e.edited)
	e.fen.OnChanged = e.typed
	e.accept = primaryButton("Put it on the board", func() {
		if position, err := e.setup.Position(); err == nil {
			w.closeDialog()
			w.setUp(board.Line{Start: position})
		}
	})
	presets := container.NewHBox(
		widget.NewButton("Start position", func() { e.fill(board.Start(e.variant.value())) }),
		widget.NewButton("Empty board", func() {
			e.view.Edit(e.tool, [64]board.Piece{})
			e.tool.OnChange([64]board.Piece{})
		}))
	controls := container.NewVBox(e.palette(),
		style.NewHint("Choose a piece and click on squares, or choose the arrow and drag. A right click takes a piece away.", fyne.TextAlignLeading),
		widget.NewForm(widget.NewFormItem("Variant", e.variant.radio), widget.NewFormItem("To move", e.turn.radio), widget.NewFormItem("Castling", e.rights())),
		presets, e.problem)
	e.fill(position)
	e.choose(board.Piece{})
	w.present("Edit position", "Cancel",
		container.NewBorder(nil, e.fen, atLeast(416, 416, e.view), nil, container.NewPadded(controls)), e.accept)
}

func (e *editor) palette() fyne.CanvasObject {
	const side = 48
	e.brushes = map[board.Piece]*widget.Button{}
	grid := container.NewGridWithColumns(7)
	add := func(piece board.Piece) {
		e.brushes[piece] = widget.NewButton("", func() { e.choose(piece) })
		tile := container.NewStack(strut(side, side), e.brushes[piece])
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
		emphasise(button, piece == brush)
	}
}

// variantChosen reads the text again, since it may state castling rights for which the other variant had no use.
func (e *editor) variantChosen() {
	if e.filling {
		return
	}
	if e.source == "" {
		e.edited()
	} else if position, err := board.ParseFEN(e.variant.value(), e.source); e.judge(err) {
		e.show(position)
	}
}

// edited takes the setup from the controls.
func (e *editor) edited() {
	if e.filling {
		return
	}
	e.source = ""
	e.setup.Variant, e.setup.Turn, e.setup.Castling = e.variant.value(), e.turn.value(), 0
	for right, check := range e.castling {
		enable(check, e.setup.Variant == board.Atomic)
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
	if position, err := board.ParsePosition(e.variant.value(), fen); e.judge(err) {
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
	e.variant.radio.SetSelected(position.Variant().Title())
	e.turn.radio.SetSelected(position.Turn().Title())
	for right, check := range e.castling {
		check.SetChecked(position.Castling()&right != 0)
		enable(check, position.Variant() == board.Atomic)
	}
	e.filling = false
}

// judge shows what is wrong with the position, and reports whether nothing is.
func (e *editor) judge(err error) bool {
	e.problem.SetText("")
	if err != nil {
		e.problem.SetText(sentence(err.Error()))
	}
	enable(e.accept, err == nil)
	return err == nil
}
