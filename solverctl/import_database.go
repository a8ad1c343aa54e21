package solverctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/db"
)

// A friend is another database as far as it has been read. Nothing in it is believed, not even its form.
type friend struct {
	*importer
	ctx   context.Context
	tx    *db.Tx
	homed map[SolutionID]*home
	// skipped are the positions whose assumed length comes and goes with a decision.
	skipped map[board.Key]bool

	pins   map[*home]map[board.Key]board.Move
	bounds []db.Bound
	work   []db.Work
}

// friendsLimits hold for what is read whole. They allow for every opening of two plies many times over.
var friendsLimits = []struct {
	table db.Table
	rows  int
}{{"solutions", 2000}, {"decisions", maxWishes}, {"reviews", maxWishes}, {"work", 2_000_000}, {"pins", maxOffered}, {"bounds", maxOffered}}

func (im *importer) readDatabase(ctx context.Context) error {
	if im.isOwnFile(im.path) {
		return errors.New("this is the database that is being imported into")
	}
	f := &friend{
		importer: im, ctx: ctx,
		homed: map[SolutionID]*home{0: nil}, skipped: map[board.Key]bool{}, pins: map[*home]map[board.Key]board.Move{},
	}
	im.afterwards = f.storeHints
	return db.ViewForeign(ctx, im.path, func(tx *db.Tx) error {
		f.tx = tx
		for _, limit := range friendsLimits {
			if tx.HasMoreRows(limit.table, limit.rows) {
				return fmt.Errorf("more than the limit of %s %s", humanize.Comma(int64(limit.rows)), limit.table)
			}
		}
		for _, table := range []struct {
			name string
			read func()
		}{
			{"solutions", f.readSolutions}, {"decisions", f.readDecisions}, {"reviews", f.readClashes},
			{"facts", f.readFacts}, {"bounds", f.readBounds}, {"work", f.readWork},
		} {
			if table.read(); tx.Err() != nil {
				return fmt.Errorf("table %s: %w", table.name, tx.Err())
			}
		}
		return nil
	})
}

func (w *Workbench) isOwnFile(path string) bool {
	ours, ourErr := os.Stat(w.store.Path())
	other, otherErr := os.Stat(path)
	return ourErr == nil && otherErr == nil && os.SameFile(ours, other)
}

func (f *friend) damaged(format string, args ...any) {
	f.tx.Stop(fmt.Errorf("%w: %s", db.ErrDamaged, fmt.Sprintf(format, args...)))
}

func (f *friend) readSolutions() {
	for _, solution := range f.tx.Solutions() {
		if solution.Winner > board.Black || solution.Objective != db.ForLength && solution.Objective != db.ForPositions {
			f.damaged("%.40q has no such winner or objective", solution.Name)
			return
		}
		h := f.home(Target{Line: solution.Root, Winner: solution.Winner})
		h.theirs, f.homed[solution.ID], f.pins[h] = &solution, h, map[board.Key]board.Move{}
		f.tx.EachPin(solution.ID, func(key board.Key, move board.Move) {
			if position := key.Position(); position.IsLegal(move) {
				f.pins[h][key] = move
			}
			f.tx.Stop(f.ctx.Err())
		})
	}
}

func (f *friend) readDecisions() {
	for _, decision := range f.tx.Decisions() {
		if err := checkForeignDecision(decision); err != nil {
			f.damaged("%.40q %v", decision.ID, err)
			return
		}
		decision.Author = plainText(decision.Author)
		for key := range assumptionsOf(decision) {
			f.skipped[key] = f.skipped[key] || !decision.Undone
		}
		// The decisions of a deleted solution stay behind with it.
		if h, live := f.homed[decision.Solution]; live {
			f.tx.Stop(f.wish(h, decision))
		}
	}
}

func (f *friend) readClashes() {
	f.theirClashes = map[workKey]string{}
	for _, review := range f.tx.Reviews() {
		if position := review.Line.End(); review.Reason == db.Clash {
			f.theirClashes[workKey{position.Key(), review.Winner}] = plainText(review.Text)
		}
	}
}

func checkForeignDecision(d Decision) error {
	position, chooses := d.Line.End(), d.Action == Approve || d.Action == Override
	switch {
	case d.ID == "" || plainText(string(d.ID)) != string(d.ID) || d.Winner > board.Black:
		return errors.New("has no proper id or winner")
	case !slices.Contains([]Action{Approve, Override, MoreTime, Skip, Note, Undo}, d.Action) || (d.Action == Undo) != (d.Undoes != ""):
		return errors.New("is no known decision")
	case chooses && (position.Turn() != d.Winner || !position.IsLegal(d.Move)) || !chooses && d.Move != board.NoMove:
		return errors.New("has a move that is not legal")
	case d.Action == Skip && (d.Plies < 2 || d.Plies > MaxAssumedPlies || position.Outcome() != board.Ongoing):
		return errors.New("assumes an impossible length")
	case utf8.RuneCountInString(d.Text) > maxNoteLength:
		return fmt.Errorf("has a text of more than %d characters", maxNoteLength)
	}
	return nil
}

// readFacts offers each win at the highest clock that it claims, in the order of the lengths that it claims.
// A claim's line is not stored, so it cannot be replayed and becomes an assumption.
func (f *friend) readFacts() {
	o, stated := f.newOffer(f.name), make([]board.Plies, 1)
	f.tx.EachFact(func(key board.Key, ws []db.Win) {
		position := key.Position()
		for _, win := range ws {
			offered := entry{move: win.Move, tentative: win.Trust != db.Proven}
			switch {
			case win.Trust == db.Proven:
				offered.clock = uint8(board.ClockLimit - win.Quiet)
			case isSkip(win) && f.skipped[key] || win.Plies > MaxAssumedPlies:
				continue
			case isHearsay(win):
				offered.assumed = win.Plies
			}
			index, err := o.add(&position, offered)
			if f.tx.Stop(err); offered.assumed > 0 {
				o.sources[index] = plainText(f.tx.Source(key, win.Trust))
			}
			o.order, stated = append(o.order, index), append(stated, win.Plies)
			if index%reportInterval == 0 {
				f.progress("reading", board.Positions(index))
				f.tx.Stop(f.ctx.Err())
			}
		}
	})
	slices.SortFunc(o.order, func(a, b entryIndex) int { return cmp.Or(cmp.Compare(stated[a], stated[b]), cmp.Compare(a, b)) })
}

func (f *friend) readBounds() {
	f.tx.EachBound(func(bound db.Bound) {
		f.bounds = append(f.bounds, bound)
		f.tx.Stop(f.ctx.Err())
	})
}

func (f *friend) readWork() {
	f.tx.EachWork(func(work db.Work) {
		position := work.Line.End()
		isLegal := work.Move == board.NoMove || position.Turn() == work.Winner && position.IsLegal(work.Move)
		if _, live := f.homed[work.Solution]; live && work.Winner <= board.Black && isLegal {
			work.Options = slices.DeleteFunc(work.Options, func(o db.Option) bool { return !position.IsLegal(o.Move) })
			f.work = append(f.work, work)
		}
		f.tx.Stop(f.ctx.Err())
	})
}

// friendsEffort is what a try is taken to have failed with if a friend has ruled it out: a second or so, after which
// others come first.
const friendsEffort db.Nodes = 1 << 22

// storeHints stores what only orders the work. A bound cannot be replayed, so it is never stored as one.
func (f *friend) storeHints(ctx context.Context) error {
	type pin struct {
		solution SolutionID
		key      board.Key
		move     board.Move
	}
	var pins []pin
	for _, h := range f.homes {
		for key, move := range f.pins[h] {
			if h.started {
				pins = append(pins, pin{h.solution.ID, key, move})
			}
		}
	}
	if err := inTurns(ctx, f.importer, pins, func(l *ledger, p pin) { l.tx.AddPin(p.solution, p.key, p.move) }); err != nil {
		return err
	}
	refuted := map[workKey]bool{}
	err := inTurns(ctx, f.importer, f.bounds, func(l *ledger, bound db.Bound) {
		if bound.AtLeast == db.Never {
			refuted[workKey{bound.Position, bound.Winner}] = true
			return
		}
		// Wins end on one side's turn, so one of these two is the length that shortening asks for.
		for within := bound.AtLeast - 1; within >= max(bound.AtLeast-2, 1); within-- {
			l.tx.PutTry(db.Try{Position: bound.Position, Within: within, Method: db.ShorterWin}, friendsEffort)
		}
	})
	if err != nil {
		return err
	}
	return inTurns(ctx, f.importer, f.work, func(l *ledger, theirs db.Work) {
		position := theirs.Line.End()
		ours, started := l.tx.Work(position.Key(), theirs.Winner)
		if started && (ours.Move == board.NoMove || !refuted[workKey{new(position.After(ours.Move)).Key(), theirs.Winner}]) {
			return
		}
		if _, proven := l.winAt(&position, theirs.Winner, db.Proven); !proven {
			theirs.Solution = f.homed[theirs.Solution].solutionID()
			theirs.Progress = db.Progress{Split: theirs.Split, Options: theirs.Options}
			l.tx.PutWork(theirs)
		}
	})
}
