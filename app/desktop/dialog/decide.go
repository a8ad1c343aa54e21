package dialog

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

const maxAssumedMoves = int(review.MaxAssumedPlies / 2)

func Skip(h *Host, nav *model.Navigator, decisions *model.Decisions) {
	at, moves := nav.Cursor, h.newField("", "20")
	about := widgets.Paragraph("The branch is left unsolved. Everything above it shows as provisional, with this length taken on your word.")
	h.form("Skip "+display.LineTail(at.Played()), "Skip", container.NewVBox(about, widget.NewForm(widget.NewFormItem("Assume a win in #", moves))), func() error {
		assumed, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(moves.Text), "#"))
		if err != nil || assumed < 1 || assumed > maxAssumedMoves {
			return fmt.Errorf("give a number of moves from 1 to %d", maxAssumedMoves)
		}
		plies := board.Plies(2 * assumed)
		// An antichess game ends with the winner to move, and an atomic one with the defender.
		if start := at.Line.Start; at.WinnerToMove() != (start.Variant() == board.Antichess) {
			plies--
		}
		decisions.Decide(at, review.Ruling{Action: record.Skip, Plies: plies})
		return nil
	}, moves)
}

func Note(h *Host, nav *model.Navigator, decisions *model.Decisions) {
	nav.WithView(func(view solution.View) {
		at, text := nav.Cursor, h.newField(display.NoteOf(view.Decisions), "")
		text.MultiLine, text.Wrapping = true, fyne.TextWrapWord
		text.SetMinRowsVisible(5)
		h.form("Note on "+display.LineTail(at.Played()), "Save", text, func() error {
			if strings.TrimSpace(text.Text) == "" {
				return errors.New("write something, or take the old note back with Undo")
			}
			decisions.Decide(at, review.Ruling{Action: record.Note, Text: strings.TrimSpace(text.Text)})
			return nil
		}, text)
	})
}
