package watkins

import (
	"context"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// A Kept is a piece that has passed a check. A *verify.Proof is one.
type Kept interface {
	Win(position *board.Position) (enginepool.Win, bool)
}

// A Keeper checks and stores a strategy for the side to move, whose lines may end in tables and in earlier pieces.
// It returns nil for one that does not hold.
type Keeper func(position board.Position, strategy enginepool.Strategy) (Kept, error)

// Deal hands all that may be sound below the survey's position to keep, from the leaves up, in pieces of at most so many
// positions. A piece that is rejected comes again in smaller ones, so a flaw costs only the positions above it.
// Each is offered at the clock at which it is first reached, or else at the highest at which it can hold.
func (s *Survey) Deal(ctx context.Context, positions int, keep Keeper) (err error) {
	defer survive(catchFaults(), &err)
	d := dealer{Survey: s, most: positions, keep: keep, dealt: newRecordSet(s.file.records)}
	return d.deal(ctx, s.top, s.line.End())
}

type dealer struct {
	*Survey
	most  int
	keep  Keeper
	dealt recordSet
}

// A piece gives each of the winner's positions the record whose move it plays.
type piece map[board.Key]pick

type pick struct {
	record Record
	move   board.Move
}

func (d *dealer) deal(ctx context.Context, record Record, position board.Position) error {
	if d.needsNoMove(record, position) {
		return nil
	}
	children, err := d.followed(record, &position)
	if err != nil || len(children) == 0 {
		return err
	} else if err := ctx.Err(); err != nil {
		return err
	}
	defer d.dealt.add(record)
	attacks := position.Turn() == d.file.winner
	if attacks && d.marks[record].flags&(suspect|unchecked) == 0 {
		if kept, err := d.offerWhole(record, position); kept || err != nil {
			return err
		}
	}
	for _, c := range children {
		if err := d.deal(ctx, c.record, position.After(c.move)); err != nil {
			return err
		}
	}
	if attacks {
		// Even above a flaw: the keeper may know a win that mends it.
		_, err = d.offer(record, position, piece{position.Key(): {record, children[0].move}})
	}
	return err
}

func (d *dealer) needsNoMove(record Record, position board.Position) bool {
	if d.dealt.has(record) {
		return true
	} else if position.Turn() != d.file.winner || position.Occupied().Count() > d.tablePieces {
		return false
	}
	_, flaw := d.judgeLeaf(position.WithClock(0))
	return flaw == noFlaw
}

func (d *dealer) offerWhole(record Record, position board.Position) (kept bool, err error) {
	whole := piece{}
	if err := d.gather(whole, record, position); err != nil || len(whole) > d.most {
		return false, err
	}
	return d.offer(record, position, whole)
}

// gather stops once the piece is too large.
func (d *dealer) gather(p piece, record Record, position board.Position) error {
	if len(p) > d.most || d.needsNoMove(record, position) {
		return nil
	}
	// A file may hold a position twice, with different moves. Along the shorter ones no line can repeat.
	attacks := position.Turn() == d.file.winner
	if earlier, met := p[position.Key()]; met && d.marks[earlier.record].plies <= d.marks[record].plies {
		return nil
	}
	children, err := d.followed(record, &position)
	if err != nil {
		return err
	}
	for _, c := range children {
		if attacks {
			p[position.Key()] = pick{record, c.move}
		}
		if err := d.gather(p, c.record, position.After(c.move)); err != nil {
			return err
		}
	}
	return nil
}

func (d *dealer) offer(record Record, position board.Position, p piece) (bool, error) {
	strategy := make(enginepool.Strategy, len(p))
	for key, picked := range p {
		strategy[key] = picked.move
	}
	highest := max(board.ClockLimit-board.Plies(d.marks[record].quiet), 0)
	kept, err := d.keep(position.WithClock(min(position.Clock(), highest)), strategy)
	if kept == nil || err != nil {
		return false, err
	}
	for key, picked := range p {
		// What was kept must serve every line that transposes to the record.
		d.asked = key.Position()
		if win, replayed := kept.Win(&d.asked); replayed && win.Quiet <= board.Plies(d.marks[picked.record].quiet) {
			d.dealt.add(picked.record)
		}
	}
	return true, nil
}
