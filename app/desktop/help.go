package desktop

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets"
)

const glossary = `**Proven**: every defence is covered down to a finished game.

**Best possible**: proven, and no shorter win exists.

**Claimed**: some line rests on an engine's mate.

**Provisional** (#20?): some branch was skipped, or rests on our guides.

**Open**: not settled yet. **Refuted**: not a win.

**#17**: the game ends on move 17 at the latest. A shorter win may exist.

**??**: another move is proven to do better. **Leans White** is only an estimate.

**3 min**, **5 days**: search, as the time that one core would take. What is left is a low guess.

**Positions**: how many the winner has to know.

Drag with the right button to draw on the board. Shift, Ctrl or both change the colour.`

func (w *window) showHelp() {
	var lines []string
	for _, m := range w.menus() {
		for _, c := range m.commands {
			if c.key != "" && !c.chord && m.title != "File" && m.title != "Help" {
				lines = append(lines, "**"+string(c.key)+"**: "+strings.TrimSuffix(c.label, "…"))
			}
		}
	}
	lines = append(lines, fmt.Sprintf("**1** to **%d**: The panels", len(w.tabs.Content.Items)))
	keys, words := widget.NewRichTextFromMarkdown("* "+strings.Join(lines, "\n* ")), widget.NewRichTextFromMarkdown(glossary)
	words.Wrapping = fyne.TextWrapWord
	w.dialogs.Present("Keys and words", "Close", widgets.AtLeast(720, 0, container.NewBorder(nil, nil, container.NewHBox(keys, widgets.Strut(16, 0)), nil, words)))
}

func (w *window) showAbout() {
	w.dialogs.Message("Lastpiece "+w.Prefs.Options.Version,
		"Lastpiece proves antichess and atomic positions won, and makes the win as short as it can.\n\nThis database: "+w.File.Session.Path)
}
