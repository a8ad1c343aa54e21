package panel

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
)

// A Practice takes the place of the tables while the user plays the winner from memory.
type Practice struct {
	Content  fyne.CanvasObject
	Feedback *widget.Label
	Hint     *widget.Button
}

func NewPractice(practice *model.Practice) *Practice {
	p := &Practice{Feedback: widgets.Paragraph(""), Hint: widget.NewButton("Show the move", practice.ShowMove)}
	p.Feedback.Alignment = fyne.TextAlignCenter
	heading := &widget.TextSegment{Style: widget.RichTextStyle{Alignment: fyne.TextAlignCenter, SizeName: theme.SizeNameHeadingText, TextStyle: fyne.TextStyle{Bold: true}}}
	prompt, tally := widget.NewRichText(heading), style.NewHint("", fyne.TextAlignCenter)
	defender := widgets.NewChoice(practice.Defender, func(d model.Defender) string { return string(d) }, model.Random, model.Longest)
	defender.OnChange(func() { practice.Defender = defender.Value() })
	buttons := container.NewHBox(p.Hint, widgets.PrimaryButton("Next line", practice.Begin), widget.NewButton("End practice", practice.Toggle))
	p.Content = style.Card(container.NewVBox(
		layout.NewSpacer(), prompt, widgets.AtLeast(0, 64, p.Feedback), container.NewCenter(buttons),
		layout.NewSpacer(), container.NewCenter(defender.Radio), tally))
	p.Content.Hide()
	practice.Toggled.Listen(func() { widgets.Reveal(p.Content, practice.Active()) })
	practice.Changed.Listen(func() {
		heading.Text = practice.Prompt
		prompt.Refresh()
		p.Feedback.Importance = [...]widget.Importance{model.Neutral: widget.MediumImportance, model.Praise: widget.SuccessImportance, model.Blame: widget.DangerImportance}[practice.Tone]
		p.Feedback.SetText(practice.Feedback)
		widgets.Enable(p.Hint, practice.YourMove)
		tally.SetText(fmt.Sprintf("Practising %s · %s played, %d without a mistake", display.LineTail(practice.From.Line), display.Counted(practice.Played, "line"), practice.Clean))
	})
	return p
}
