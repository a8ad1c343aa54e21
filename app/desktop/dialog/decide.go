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

const maxAssumedMoves = int(review.MaxAssumedPlies/2) - 2

// parseMoveNumber reads "40" or "#40".
func parseMoveNumber(text string, first int) (board.MoveNumber, error) {
	move, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(text), "#"))
	if err != nil || move < first || move > first+maxAssumedMoves {
		return 0, fmt.Errorf("give a move number from %d to %d", first, first+maxAssumedMoves)
	}
	return board.MoveNumber(move), nil
}

// pliesUntil is the length of the longest game from a position that ends on a move.
func pliesUntil(position board.Position, move board.MoveNumber) board.Plies {
	return 2*board.Plies(move-position.MoveNumber()+1) - board.Plies(position.Turn())
}

func Skip(h *Host, nav *model.Navigator, decisions *model.Decisions) {
	at, position := nav.Cursor, nav.Cursor.Position()
	first := int(position.MoveNumber()) + 1
	moves := h.newField("", strconv.Itoa(first+20))
	about := widgets.Paragraph("The branch is left unsolved. Everything above it shows as provisional, with this length taken on your word.")
	h.form("Skip "+display.LineTail(at.Played()), "Skip", container.NewVBox(about, widget.NewForm(widget.NewFormItem("Assume a win by move", moves))), func() error {
		move, err := parseMoveNumber(moves.Text, first)
		if err != nil {
			return err
		}
		plies := pliesUntil(position, move)
		// An antichess game ends with the winner to move, and an atomic one with the defender.
		if even := at.WinnerToMove() == (position.Variant() == board.Antichess); even != (plies%2 == 0) {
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
