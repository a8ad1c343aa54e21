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

// A Practice takes the place of the tables while the user plays one side from memory.
type Practice struct {
	Content  fyne.CanvasObject
	Feedback *widget.Label
	Hint     *widget.Button
	Drill    widgets.Choice[model.Drill]
}

func NewPractice(practice *model.Practice) *Practice {
	p := &Practice{Feedback: widgets.Paragraph(""), Hint: widget.NewButton("Show the move", practice.ShowMove)}
	p.Feedback.Alignment = fyne.TextAlignCenter
	heading := &widget.TextSegment{Style: widget.RichTextStyle{Alignment: fyne.TextAlignCenter, SizeName: theme.SizeNameHeadingText, TextStyle: fyne.TextStyle{Bold: true}}}
	prompt, tally := widget.NewRichText(heading), style.NewHint("", fyne.TextAlignCenter)
	p.Drill = widgets.NewChoice(model.Winning, func(d model.Drill) string { return string(d) }, model.Winning, model.Defending, model.Mistakes)
	p.Drill.OnChange(func() { practice.Choose(p.Drill.Value()) })
	defender := widgets.NewChoice(practice.Defender, func(d model.Defender) string { return string(d) }, model.Random, model.Longest)
	defender.OnChange(func() { practice.Defender = defender.Value() })
	buttons := container.NewHBox(p.Hint, widgets.PrimaryButton("Next", practice.Begin), widget.NewButton("End practice", practice.Toggle))
	p.Content = style.Card(container.NewVBox(
		container.NewCenter(p.Drill.Radio), layout.NewSpacer(), prompt, widgets.AtLeast(0, 64, p.Feedback), container.NewCenter(buttons),
		layout.NewSpacer(), container.NewCenter(defender.Radio), tally))
	p.Content.Hide()
	practice.Changed.Listen(func() {
		heading.Text = practice.Prompt
		prompt.Refresh()
		p.Feedback.Importance = [...]widget.Importance{model.Neutral: widget.MediumImportance, model.Praise: widget.SuccessImportance, model.Blame: widget.DangerImportance}[practice.Tone]
		p.Feedback.SetText(practice.Feedback)
		p.Drill.Show(practice.Drill)
		defender.Show(practice.Defender)
		widgets.Enable(defender.Radio, practice.Drill == model.Winning)
		widgets.Enable(p.Hint, practice.YourMove)
		tally.SetText(fmt.Sprintf("%d played, %d without a mistake · %s to come back", practice.Played, practice.Clean, display.Counted(practice.Waiting(), "missed position")))
	})
	return p
}
