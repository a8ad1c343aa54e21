package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/board"
	"lastpiece/solverctl/shipped"
	"lastpiece/solverctl/solution"
)

const noGuide = "no guide"

// Shipped stands above the tables while our guides show in them. It says what is only their word, and offers to prove it.
type Shipped struct {
	guides *model.Shipped
	nav    *model.Navigator

	Content fyne.CanvasObject
	Text    *sheet.Strip
	Prove   *widget.Button
	Resized model.Signal
}

func NewShipped(guides *model.Shipped, nav *model.Navigator) *Shipped {
	p := &Shipped{guides: guides, nav: nav, Text: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading), Prove: widgets.PrimaryButton("", guides.Prove)}
	buttons := container.NewHBox(p.Prove, &widget.Button{Icon: theme.CancelIcon(), OnTapped: guides.Close, Importance: widget.LowImportance})
	p.Content = style.Card(container.NewPadded(container.NewBorder(nil, nil, nil, buttons, p.Text)))
	p.Content.Hide()
	nav.Changed.Listen(p.show)
	return p
}

func (p *Shipped) show() {
	if widgets.Reveal(p.Content, p.guides.Showing() && !p.nav.Practising()) {
		p.Resized.Fire()
	}
	view, known := p.nav.View()
	if !p.Content.Visible() || !known {
		return
	}
	line, label := p.nav.Cursor.Played(), "Prove them"
	if len(line.Moves) > 1 {
		label = "Prove " + board.Suffix(board.Prefix(line, 2), 1).String()
	}
	switch {
	case view.Source == shipped.Source:
		p.Text.SetCells(sheet.Cell{Text: "From our guides, and not yet proven on this machine", Mark: style.Assumed, Ink: theme.ColorNameWarning})
	case view.State == solution.Proven:
		p.Text.SetCells(sheet.Cell{Text: "This position is proven on this machine", Mark: style.Proven, Ink: theme.ColorNameSuccess})
	case p.guides.Lacks(line):
		p.Text.SetCells(widgets.Muted("We have no guide for this reply"))
	default:
		p.Text.SetCells(widgets.Muted("Our guides leave the rest to the prover"))
	}
	widgets.Enable(p.Prove, !p.guides.Lacks(line))
	if p.Prove.Text != label {
		p.Prove.Text = label
		p.Content.Refresh()
	}
}
