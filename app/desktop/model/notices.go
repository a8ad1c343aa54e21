package model

import (
	"errors"
	"io/fs"
	"strings"
	"time"

	"lastpiece/app/display"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

// noticeTime is long enough to read a notice and reach for its button.
const noticeTime = 12 * time.Second

// Notices holds the latest notice, for a while.
type Notices struct {
	m *Model
	Notice
	// posted counts the notices, so that an old one's timer leaves a newer one alone.
	posted  int
	Changed Signal
}

// A Notice is a line of text, perhaps with a button.
type Notice struct {
	Text, Label string
	Warning     bool
	Action      func()
}

// Say posts a plain notice, or with an empty text takes the last one away.
func (b *Notices) Say(text string) { b.post(Notice{Text: text}) }

// warn posts a warning.
func (b *Notices) warn(text string) { b.post(Notice{Text: text, Warning: true}) }

// Offer posts a notice with a button.
func (b *Notices) Offer(text, label string, action func()) {
	b.post(Notice{Text: text, Label: label, Action: action})
}

// Fail says in a dialog what happened, and what to try.
func (b *Notices) Fail(what string, err error) {
	b.m.window.ShowFailure(display.Sentence(what), Explain(err))
}

func (b *Notices) post(n Notice) {
	b.Notice = n
	b.posted++
	b.Changed.Fire()
	if this := b.posted; n.Text != "" {
		b.m.File.Session.after(noticeTime, func() {
			if b.posted == this {
				b.Say("")
			}
		})
	}
}

func Explain(err error) string {
	return strings.TrimSpace(display.Sentence(err.Error()) + " " + remedy(err))
}

func remedy(err error) string {
	switch {
	case errors.Is(err, solverctl.ErrLocked):
		return "Stop the other run, or open another database from the File menu."
	case errors.Is(err, solution.ErrNotProven):
		return "Press Solve, or go to a position that is proven."
	case errors.Is(err, uci.ErrNoEngine):
		return "Install Fairy-Stockfish, or choose an engine under File, Settings."
	case errors.Is(err, tables.ErrMissing):
		return "Let the tables finish building, or choose their folder under File, Settings."
	case errors.Is(err, fs.ErrPermission):
		return "Choose a folder that you may write to."
	case errors.Is(err, fs.ErrNotExist):
		return "Check the name of the file and of its folder."
	default:
		return ""
	}
}
