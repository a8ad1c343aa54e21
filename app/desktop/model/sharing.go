package model

import (
	"context"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/team"
)

// A Sharing lets other machines work on the open database.
type Sharing struct {
	m *Model
	// Team is nil until the server listens. Stop is nil unless it does, or is starting or ending.
	Team    *team.Team
	Stop    context.CancelFunc
	Changed Signal
	// Watcher, unless nil, is a dialog that hears of changes here and in the file.
	Watcher func()
}

// restart follows a change of session, which has ended the sharing. It goes on only with the same file.
func (h *Sharing) restart(sameFile bool) {
	shared := h.Stop != nil
	h.Team, h.Stop = nil, nil
	if shared && sameFile {
		h.Start()
	} else if shared {
		h.m.Notices.Say("The other database is no longer shared.")
	}
	h.Changed.Fire()
}

// Start holds the server until it is stopped, so that the session's end closes it too.
func (h *Sharing) Start() {
	s := h.m.File.Session
	options := team.Options{Listen: h.m.Prefs.Settings.WorkerAddress, Log: func(event job.Event) { s.Post(func() { h.takeEvent(event) }) }}
	h.Stop = Ask(s, func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
		team, err := bench.Team.Share(options)
		if err != nil {
			return Nothing{}, err
		}
		s.Post(func() {
			h.Team = team
			h.Changed.Fire()
		})
		<-ctx.Done()
		return Nothing{}, team.Close()
	}, func(_ Nothing, err error) {
		h.Team, h.Stop = nil, nil
		h.Changed.Fire()
		if err != nil {
			h.m.Notices.Fail("Cannot share the database. If the port is taken, try another", err)
		}
	})
	h.Changed.Fire()
}

func (h *Sharing) takeEvent(event job.Event) {
	target := h.m.Nav.Cursor.Root()
	if event.Line.Start != (board.Position{}) && h.m.Runs.Current != nil {
		target = h.m.Runs.Current.At(event.Line)
	}
	h.m.Log.add(target, event)
	h.m.Log.Changed.Fire()
	if event.Kind == job.Warning {
		h.m.Notices.warn(display.Sentence(event.Text))
	}
	h.Changed.Fire()
}

func (h *Sharing) Workers() []team.LentWorker {
	if h.Team == nil {
		return nil
	}
	return h.Team.Workers()
}

// Text is for the status bar, and empty while nothing is shared.
func (h *Sharing) Text() string {
	if h.Team == nil {
		return ""
	}
	return "shared with " + display.Counted(len(h.Workers()), "machine")
}

func (h *Sharing) tellWatcher() {
	if h.Watcher != nil {
		h.Watcher()
	}
}
