package desktop

import (
	"context"
	"time"

	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A sharing lets other machines work on the open database.
type sharing struct {
	w *window
	// team is nil until the server listens. stop is nil unless it does, or is starting or ending.
	team *solverctl.Team
	stop context.CancelFunc
	// dialog is nil while it is closed.
	dialog *teamDialog
}

// restart follows a change of session, which has ended the sharing. It goes on only with the same file.
func (h *sharing) restart(sameFile bool) {
	shared := h.stop != nil
	if h.team, h.stop = nil, nil; shared && sameFile {
		h.start()
	} else if shared {
		h.w.status.say("The other database is no longer shared.")
	}
	h.show()
}

// start holds the server until it is stopped, so that the session's end closes it too.
func (h *sharing) start() {
	w, s := h.w, h.w.session
	options := solverctl.TeamOptions{Listen: w.settings.WorkerAddress, Log: func(event solverctl.Event) { s.tell(func() { h.note(event) }) }}
	h.stop = ask(s, func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
		team, err := bench.Share(options)
		if err != nil {
			return nothing{}, err
		}
		s.tell(func() {
			h.team = team
			h.show()
		})
		<-ctx.Done()
		return nothing{}, team.Close()
	}, func(_ nothing, err error) {
		h.team, h.stop = nil, nil
		h.show()
		if err != nil {
			w.fail("Cannot share the database. If the port is taken, try another", err)
		}
	})
	h.show()
}

func (h *sharing) note(event solverctl.Event) {
	target := h.w.cursor.root()
	if event.Line.Start != (board.Position{}) && h.w.runs.current != nil {
		target = h.w.runs.current.at(event.Line)
	}
	h.w.tabs.log.add(target, event)
	h.w.tabs.log.show()
	if event.Kind == solverctl.Warning {
		h.w.status.warn(sentence(event.Text))
	}
	h.show()
}

func (h *sharing) show() {
	h.w.status.showRun()
	h.w.tabs.progress.show()
	h.reload()
}

// reload follows a change in the file.
func (h *sharing) reload() {
	if h.dialog != nil {
		h.dialog.reload()
	}
}

func (h *sharing) workers() []solverctl.LentWorker {
	if h.team == nil {
		return nil
	}
	return h.team.Workers()
}

// text is for the status bar, and empty while nothing is shared.
func (h *sharing) text() string {
	if h.team == nil {
		return ""
	}
	return "shared with " + phrase.Counted(len(h.workers()), "machine")
}

func lentText(worker solverctl.LentWorker) string {
	var since string
	if len(worker.Line.Moves) > 0 {
		since = time.Since(worker.Since).Truncate(time.Second).String()
	}
	return joined(oneLine(worker.Name), worker.Activity, phrase.Counted(worker.Threads, "thread"), since)
}
