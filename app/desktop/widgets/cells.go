package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/solverctl/solution"
)

func Plain(text string) sheet.Cell { return sheet.Cell{Text: text} }

func Muted(text string) sheet.Cell { return sheet.Cell{Text: text, Ink: style.Muted} }

func Flawed(text string) sheet.Cell {
	return sheet.Cell{Text: text, Mark: theme.WarningIcon(), Ink: theme.ColorNameWarning}
}

func Marked(mark fyne.Resource, text string) sheet.Cell { return sheet.Cell{Mark: mark, Text: text} }

// StateCell is a result's mark and word.
func StateCell(result solution.Result) sheet.Cell {
	text := display.State(result)
	cell := map[string]sheet.Cell{
		"best possible": {Mark: style.Best, Ink: theme.ColorNameSuccess},
		"proven":        {Mark: style.Proven, Ink: theme.ColorNameSuccess},
		"claimed":       {Mark: style.Claimed, Ink: theme.ColorNameWarning},
		"refuted":       {Mark: style.Refuted, Ink: theme.ColorNameError},
		"provisional":   {Mark: style.Assumed, Ink: theme.ColorNameWarning},
		"open":          {Mark: style.Open, Ink: style.Muted},
	}[text]
	cell.Text = text
	return cell
}
