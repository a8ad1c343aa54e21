package model

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// maxLogLines bounds what a run of months keeps.
const maxLogLines = 1000

// A Log holds what the runs have done, in the order of time.
type Log struct {
	m       *Model
	Entries []LogEntry
	Changed Signal
}

// A LogEntry is an event with the position that it is about.
type LogEntry struct {
	Target solution.Target
	job.Event
}

// Note adds a line of the window's own.
func (l *Log) Note(target solution.Target, text string) {
	l.add(target, job.Event{Time: time.Now(), Text: text})
	l.Changed.Fire()
}

// add fires no signal, since events come in bursts. The next progress report does.
func (l *Log) add(target solution.Target, event job.Event) {
	l.Entries = append(l.Entries[max(0, len(l.Entries)-maxLogLines+1):], LogEntry{target, event})
}

// NoteArrivals logs each file, shows what has come, and gives the last line.
func (l *Log) NoteArrivals(arrivals ...importer.Arrival) (text string) {
	for _, arrival := range arrivals {
		target := l.m.Nav.Cursor.Root()
		if len(arrival.Solutions) > 0 {
			target = arrival.Solutions[0].Target
		}
		text = ArrivalText(arrival)
		l.Note(target, text)
	}
	l.m.File.Reload()
	return text
}

func ArrivalText(arrival importer.Arrival) string {
	name := filepath.Base(arrival.File)
	if arrival.Err != nil {
		return name + " was not imported. " + Explain(errors.New(strings.TrimPrefix(arrival.Err.Error(), arrival.File+": ")))
	}
	return name + ": " + arrival.String() + "."
}
