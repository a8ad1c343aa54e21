package desktop

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// decide records a ruling on a position. One that calls for work starts the solve if it is not running.
func (w *window) decide(at cursor, ruling solverctl.Ruling) {
	target := at.target()
	change(w, "The decision was not recorded", func(ctx context.Context, bench *solverctl.Workbench) (solverctl.Decision, error) {
		return bench.Decide(ctx, target, ruling)
	}, func(decision solverctl.Decision) {
		w.status.offer("Recorded: "+decisionText(decision)+".", "Undo", func() { w.undo(decision.ID) })
		if w.runs.current != nil {
			w.runs.current.called = false
		}
		if ruling.Action != solverctl.Note && ruling.Action != solverctl.Skip {
			w.runs.add(job{kind: solving, target: at.root()})
		}
	})
}

// steerable reports whether the winner has a move to choose on the board, and otherwise says why not.
func (w *window) steerable() bool {
	position := w.cursor.position()
	switch {
	case position.Outcome() != board.Ongoing:
		w.status.say("The game is over here.")
	case !w.cursor.winnerToMove():
		w.status.say("Go to a position in which " + w.cursor.winner.Title() + ", the winner, is to move.")
	default:
		return true
	}
	return false
}

func (w *window) approve() {
	if w.steerable() {
		w.decide(w.cursor, solverctl.Ruling{Action: solverctl.Approve})
	}
}

func (w *window) moreTime() { w.decide(w.cursor, solverctl.Ruling{Action: solverctl.MoreTime}) }

// armOverride makes the next move on the board an override.
func (w *window) armOverride() {
	if w.steerable() {
		w.tabs.progress.stopFollowing()
		w.board.overriding = true
		w.redraw()
	}
}

func (w *window) cancelOverride() {
	w.board.overriding = false
	w.redraw()
}

func (w *window) override(at cursor, move board.Move) {
	w.decide(at, solverctl.Ruling{Action: solverctl.Override, Move: move})
	w.visit(at.after(move))
}

const maxAssumedMoves = int(solverctl.MaxAssumedPlies / 2)

func (w *window) showSkip() {
	at, moves := w.cursor, w.newField("", "20")
	about := paragraph("The branch is left unsolved. Everything above it shows as provisional, with this length taken on your word.")
	w.form("Skip "+lineTail(at.played()), "Skip", container.NewVBox(about, widget.NewForm(widget.NewFormItem("Assume a win in #", moves))), func() error {
		assumed, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(moves.Text), "#"))
		if err != nil || assumed < 1 || assumed > maxAssumedMoves {
			return fmt.Errorf("give a number of moves from 1 to %d", maxAssumedMoves)
		}
		plies := board.Plies(2 * assumed)
		// An antichess game ends with the winner to move, and an atomic one with the defender.
		if start := at.line.Start; at.winnerToMove() != (start.Variant() == board.Antichess) {
			plies--
		}
		w.decide(at, solverctl.Ruling{Action: solverctl.Skip, Plies: plies})
		return nil
	}, moves)
}

// showNoteNext opens the dialog only after the key's letter has come, which would otherwise be typed into it.
func (w *window) showNoteNext() { w.session.tell(w.showNote) }

func (w *window) showNote() {
	w.withView(func(view solverctl.View) {
		at, text := w.cursor, w.newField(noteOf(view.Decisions), "")
		text.MultiLine, text.Wrapping = true, fyne.TextWrapWord
		text.SetMinRowsVisible(5)
		w.form("Note on "+lineTail(at.played()), "Save", text, func() error {
			if strings.TrimSpace(text.Text) == "" {
				return errors.New("write something, or take the old note back with Undo")
			}
			w.decide(at, solverctl.Ruling{Action: solverctl.Note, Text: strings.TrimSpace(text.Text)})
			return nil
		}, text)
	})
}

// undoHere takes back the latest decision on the board's position, or with none there the latest of all.
func (w *window) undoHere() {
	w.withView(func(view solverctl.View) {
		var id solverctl.DecisionID
		if len(view.Decisions) > 0 {
			id = view.Decisions[len(view.Decisions)-1].ID
		}
		w.undo(id)
	})
}

func (w *window) undo(id solverctl.DecisionID) {
	change(w, "Nothing was undone", func(ctx context.Context, bench *solverctl.Workbench) (solverctl.Decision, error) {
		return bench.Undo(ctx, id)
	}, func(undone solverctl.Decision) {
		w.status.say("Undone: " + decisionText(undone) + " at " + lineTail(undone.Line) + ".")
	})
}

func (w *window) requestHere() { w.request(w.cursor.target()) }

// request puts a position at the front of the work. A solve that is running answers it; otherwise a job of its own does.
func (w *window) request(target solverctl.Target) {
	change(w, "The analysis was not requested", func(ctx context.Context, bench *solverctl.Workbench) (solverctl.Request, error) {
		return bench.RequestAnalysis(ctx, target)
	}, func(request solverctl.Request) {
		w.status.offer("Requested: "+requestText(request)+".", "Show queue", func() { w.tabs.content.Select(w.tabs.progress.tab) })
		if w.runs.current == nil || w.runs.current.kind == shortening {
			w.runs.add(job{kind: answering, target: target})
		}
	})
}

// searchSteps is how many times a request deepens the search of its position, before it turns to the lines below.
const searchSteps = 3

func requestText(request solverctl.Request) string {
	if request.Step > searchSteps {
		return "the lines below"
	}
	return fmt.Sprintf("search %d of %d", request.Step, searchSteps)
}

// answerText says how far the prover and the engine are with the request in hand.
func answerText(progress solverctl.Progress) string {
	text := fmt.Sprintf("prover %.0f%%", 100*progress.Request.Searched)
	for _, worker := range progress.Workers {
		if worker.Standing != "" {
			return joined(text, "engine at "+worker.Standing)
		}
	}
	return text
}

func decisionText(decision solverctl.Decision) string {
	var move string
	if position := decision.Line.End(); position.IsLegal(decision.Move) {
		move = " " + position.SAN(decision.Move)
	}
	switch decision.Action {
	case solverctl.MoreTime:
		return "more time"
	case solverctl.Skip:
		return fmt.Sprintf("skip as #%d?", decision.Plies.Moves())
	default:
		return string(decision.Action) + move
	}
}

// lineTail names a position by its last few moves.
func lineTail(line board.Line) string {
	const shown = 4
	from := len(line.Moves) - shown
	if from <= 0 {
		return lineText(line)
	}
	return "… " + suffix(line, from).String()
}
