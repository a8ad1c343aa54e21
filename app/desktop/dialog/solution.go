package dialog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

func NewSolution(h *Host, nav *model.Navigator, solutions *model.Solutions) {
	played := nav.Cursor.Played()
	variant := widgets.NewChoice(played.Start.Variant(), board.Variant.Title, board.Antichess, board.Atomic)
	const sideToMove = "Side to move"
	winner := widgets.NewChoice(sideToMove, func(side string) string { return side }, sideToMove, "White", "Black")
	if !nav.Cursor.WinnerToMove() {
		winner.Radio.Selected = nav.Cursor.Winner.Title()
	}
	moves, fen, name := h.newField(played.String(), "1. e3 g6"), h.newField("", "the start position"), h.newField("", "named after its moves")
	if played.Start != board.Start(played.Start.Variant()) {
		fen.Text = played.Start.FEN()
	}
	fen.OnChanged = func(string) {
		// The board's moves and winner were not meant for another position.
		if moves.Text == played.String() && len(played.Moves) > 0 {
			moves.SetText("")
			winner.Radio.SetSelected(sideToMove)
		}
	}
	solve := &widget.Check{Text: "Start solving", Checked: true}
	h.form("New solution", "Create", widget.NewForm(
		widget.NewFormItem("Moves", moves), widget.NewFormItem("From FEN", fen),
		widget.NewFormItem("Variant", variant.Radio), widget.NewFormItem("Winner", winner.Radio),
		widget.NewFormItem("Name", name), widget.NewFormItem("", solve),
	), func() error {
		start := board.Start(variant.Value())
		if strings.TrimSpace(fen.Text) != "" {
			var err error
			if start, err = board.ParsePosition(variant.Value(), fen.Text); err != nil {
				return err
			}
		}
		line, err := board.ParseLine(start, moves.Text)
		if err != nil {
			return err
		}
		end := line.End()
		target := solution.Target{Line: line, Winner: end.Turn(), Solution: strings.TrimSpace(name.Text)}
		if winner.Value() == end.Turn().Other().Title() {
			target.Winner = end.Turn().Other()
		}
		solutions.Create(target, solve.Checked)
		return nil
	}, moves, fen, name)
}

func Rename(h *Host, solutions *model.Solutions) {
	summary, found := solutions.Chosen()
	if !found {
		return
	}
	name, tags := h.newField(summary.Name, ""), h.newField(strings.Join(summary.Tags, ", "), "with commas between them")
	h.form("Rename and tag", "Save", widget.NewForm(widget.NewFormItem("Name", name), widget.NewFormItem("Tags", tags)), func() error {
		newName := strings.TrimSpace(name.Text)
		if newName == "" {
			return errors.New("a solution needs a name")
		}
		var newTags []string
		for tag := range strings.SplitSeq(tags.Text, ",") {
			if tag = strings.TrimSpace(tag); tag != "" {
				newTags = append(newTags, tag)
			}
		}
		solutions.Rename(summary, newName, newTags)
		return nil
	}, name, tags)
}

// NewDatabase asks for a name itself, since Fyne's save dialog empties the file that it is pointed at.
func NewDatabase(h *Host) {
	path := h.newPathField(filepath.Join(filepath.Dir(h.Prefs.Options.DefaultDatabase), "new"+filepath.Ext(h.Prefs.Options.DefaultDatabase)))
	h.form("New database", "Create", widget.NewForm(widget.NewFormItem("File", path.content)), func() error {
		if _, err := os.Stat(path.value()); err == nil {
			return os.ErrExist
		}
		h.File.Open(path.value())
		return nil
	}, path.entry)
}
