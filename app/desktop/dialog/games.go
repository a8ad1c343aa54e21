package dialog

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board/pgn"
	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
)

// Games lists those that were last pasted or opened.
func Games(h *Host, games *model.Games) {
	table := sheet.New("No games yet. Paste some, or open a PGN file.", sheet.Column{Title: "No.", Width: 44, Right: true}, sheet.Column{Title: "Game"},
		sheet.Column{Title: "Result", Width: 70}, sheet.Column{Title: "Moves", Width: 56, Right: true}, sheet.Column{Title: "Date", Width: 90})
	rows := make([]sheet.Row, len(games.All))
	for i, game := range games.All {
		rows[i] = sheet.Row{Selected: i == games.Index, Cells: []sheet.Cell{
			widgets.Muted(display.Number(game.Number)), widgets.Plain(display.Players(game.Game)), widgets.Plain(game.Result.String()),
			widgets.Plain(display.Number((len(game.List.MainLine().Moves) + 1) / 2)), widgets.Muted(strings.Trim(game.Tag("Date"), "?.")),
		}}
	}
	table.SetRows(rows)
	table.OnTap = func(row int) {
		h.Close()
		games.Choose(row)
	}
	h.Present("Games", "Close", widgets.AtLeast(620, table.HeightOf(max(3, min(len(rows), 18))), table))
	table.Reveal(games.Index)
}

// ExportGame writes the move list with its marks, or all the games.
func ExportGame(h *Host, games *model.Games) {
	name := "game"
	if game, found := games.OnBoard(); found {
		name = strings.Trim(unsafeInName.ReplaceAllString(display.Abridged(display.Players(game.Game), 60), "-"), "-")
	}
	path := h.newPathField(filepath.Join(h.Prefs.UsualFolder(), name+"-annotated.pgn"))
	all := widgets.NewToggle(fmt.Sprintf("Save all %d games, reviewing each for about two seconds", len(games.All)), func(bool) {})
	all.Hidden = len(games.All) < 2
	save := func() {
		file, game := path.value(), games.Annotated()
		h.Close()
		h.saveAs(file, func() {
			if all.Checked {
				games.SaveAll(file)
				return
			}
			model.Change(h.File, "Cannot save the game", func(context.Context, *solverctl.Workbench) (model.Nothing, error) {
				return model.Nothing{}, analysis.SaveGames(file, []*pgn.Game{game})
			}, func(model.Nothing) { h.Prefs.Saved(file) })
		})
	}
	copyIt := widget.NewButton("Copy PGN", func() {
		h.Close()
		h.CopyGame("the game. On Lichess, add a chapter to a study and paste it under PGN", games.Annotated())
	})
	path.entry.OnSubmitted = func(string) { save() }
	about := widgets.Paragraph("Each proven blunder gets ??, a comment and the better line. Your variations are kept.")
	h.Present("Export the annotated game", "Cancel", container.NewVBox(about, all, widget.NewForm(widget.NewFormItem("File", path.content))), copyIt, widgets.PrimaryButton("Save", save))
	h.focusFirst([]*widgets.Field{path.entry})
}

// CopyGame puts a game on the clipboard as PGN.
func (h *Host) CopyGame(what string, game *pgn.Game) {
	var text strings.Builder
	if err := pgn.Write(&text, game); err != nil {
		h.Notices.Fail("Cannot copy the moves", err)
		return
	}
	h.CopyText(what, text.String())
}
