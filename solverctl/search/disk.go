package search

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/job"
)

// A diskWatch ends a run while the disk still has room for what the run holds in memory.
type diskWatch struct {
	file interface {
		Path() string
		Room() (taken, free uint64, err error)
	}
	warned bool
}

// Both margins grow with the file up to these, so that a small solution can be solved on a small disk.
const (
	// ampleRoom is some 100 million facts.
	ampleRoom = 4 << 30
	leastRoom = 256 << 20
)

func (d *diskWatch) check(report *job.Reporter) error {
	taken, free, err := d.file.Room()
	if err != nil {
		return nil //nolint:nilerr // Without figures, a full disk is met by a write, which fails whole.
	}
	switch {
	case free < min(taken/2, leastRoom):
		return fmt.Errorf("database %s: %w (%s are left); the work so far is saved: make room, and run the command again",
			d.file.Path(), db.ErrDiskFull, humanize.IBytes(free))
	case free >= min(5*taken, ampleRoom+leastRoom):
		d.warned = false
	case free < min(4*taken, ampleRoom) && !d.warned:
		d.warned = true
		report.Log(job.Warning, board.Line{}, "the database takes %s, and its disk has only %s left; the run will stop before that is gone",
			humanize.IBytes(taken), humanize.IBytes(free))
	}
	return nil
}
