// Package model is what the window shows and can do, with no Fyne in it. It holds no solving logic: it asks solverctl,
// and never waits for the answer.
//
// Everything here runs on the window's goroutine, except the queries that a Session runs in the background.
package model

import (
	"math/rand/v2"

	"lastpiece/board"
	"lastpiece/solverctl/importer"
)

// A Model is all that the window shows and can do. A panel is given the parts that it needs, and listens to their signals.
type Model struct {
	File      *File
	Prefs     *Preferences
	Notices   *Notices
	Nav       *Navigator
	Solutions *Solutions
	Decisions *Decisions
	Runs      *Runner
	Guide     *Guide
	Shipped   *Shipped
	Practice  *Practice
	Verdicts  *Verdicts
	Games     *Games
	Replies   *Replies
	Tasks     *Tasks
	Builder   *TableBuilder
	Inbox     *inbox
	Sharing   *Sharing
	Log       *Log

	window Window
}

// A Window is what the model asks of the window.
type Window interface {
	// Post runs a function on the window's goroutine. It alone may be called from another.
	Post(func())
	ShowFailure(what, why string)
	ShowImports([]importer.Arrival)
	ShowReview()
	ShowProgress()
	ShowGame()
	ShowRivals()
	Notify(title, text string)
	InDialog() bool
	InFront() bool
}

// New reads the settings. No file is open until Start.
func New(options Options, window Window) *Model {
	m := &Model{window: window}
	m.File, m.Prefs, m.Notices = &File{m: m, Session: newSession("", nil, window.Post)}, newPreferences(m, options), &Notices{m: m}
	m.Nav = &Navigator{m: m, Cursor: Cursor{Line: board.Line{Start: board.Start(board.Antichess)}}, Order: Order{Column: ResultColumn}}
	m.Solutions, m.Decisions, m.Runs, m.Guide = &Solutions{m: m}, &Decisions{m: m}, &Runner{m: m, begun: map[string]bool{}}, &Guide{m: m}
	m.Practice = &Practice{m: m, Defender: Random, dice: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))}
	m.Tasks, m.Builder, m.Inbox, m.Sharing, m.Log = &Tasks{m: m}, &TableBuilder{m: m}, &inbox{m: m}, &Sharing{m: m}, &Log{m: m}
	m.Verdicts, m.Games = &Verdicts{m: m}, &Games{m: m, List: newMoveList(m.Nav.Cursor.Line.Start)}
	ListenTo(m.Verdicts.follow, &m.Nav.Moved, &m.Prefs.Changed, &m.Runs.Changed, &m.Practice.Toggled)
	ListenTo(m.Games.follow, &m.Nav.Moved, &m.Prefs.Changed, &m.Runs.Changed)
	m.Runs.Started.Listen(m.Verdicts.giveWay, m.Games.giveWay)
	m.Replies, m.Shipped = &Replies{m: m}, &Shipped{m: m}
	m.Nav.Moved.Listen(m.Replies.follow)
	m.File.Changed.Listen(m.Games.reload, m.Replies.load)
	ListenTo(m.Sharing.tellWatcher, &m.Sharing.Changed, &m.File.Changed)
	m.File.Changed.Listen(m.Log.Changed.Fire)
	return m
}

// A Signal tells its listeners that something has changed.
type Signal []func()

// Listen adds listeners.
func (s *Signal) Listen(listeners ...func()) { *s = append(*s, listeners...) }

// Fire calls them in order.
func (s *Signal) Fire() {
	for _, listener := range *s {
		listener()
	}
}

// ListenTo adds one listener to several signals.
func ListenTo(listener func(), signals ...*Signal) {
	for _, s := range signals {
		s.Listen(listener)
	}
}
