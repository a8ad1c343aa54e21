package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A databaseReader is another database as far as it has been read. Nothing in it is believed, not even its form.
type databaseReader struct {
	*run
	ctx        context.Context
	tx         *db.Tx
	bySolution map[record.SolutionID]*destination
	// skipped are the positions whose assumed length comes and goes with a decision.
	skipped map[board.Key]bool

	pins   map[*destination]map[board.Key]board.Move
	bounds []db.Bound
	work   []db.Work
}

// databaseLimits hold for what is read whole. They allow for every opening of two plies many times over.
var databaseLimits = []struct {
	table db.Table
	rows  int
}{{"solutions", 2000}, {"decisions", maxDecisions}, {"reviews", maxDecisions}, {"work", 2_000_000}, {"pins", 100_000_000}, {"bounds", 100_000_000}}

func readDatabase(ctx context.Context, im *run) error {
	if im.isOwnFile(im.path) {
		return errors.New("this is the database that is being imported into")
	}
	f := &databaseReader{
		run: im, ctx: ctx,
		bySolution: map[record.SolutionID]*destination{0: nil}, skipped: map[board.Key]bool{}, pins: map[*destination]map[board.Key]board.Move{},
	}
	im.afterwards = f.storeHints
	return db.ViewForeign(ctx, im.path, func(tx *db.Tx) error {
		f.tx = tx
		for _, limit := range databaseLimits {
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
			table.read()
			if tx.Err() != nil {
				return fmt.Errorf("table %s: %w", table.name, tx.Err())
			}
		}
		return nil
	})
}

func (f *databaseReader) damaged(format string, args ...any) {
	f.tx.Stop(fmt.Errorf("%w: %s", db.ErrDamaged, fmt.Sprintf(format, args...)))
}

func (f *databaseReader) readSolutions() {
	for _, sol := range f.tx.Solutions().All() {
		if sol.Winner > board.Black || sol.Objective != record.ForLength && sol.Objective != record.ForPositions {
			f.damaged("%.40q has no such winner or objective", sol.Name)
			return
		}
		h := f.addDestination(solution.Target{Line: sol.Root, Winner: sol.Winner})
		h.theirs, f.bySolution[sol.ID], f.pins[h] = &sol, h, map[board.Key]board.Move{}
		f.tx.EachPin(sol.ID, func(key board.Key, move board.Move) {
			if position := key.Position(); position.IsLegal(move) {
				f.pins[h][key] = move
			}
			f.tx.Stop(f.ctx.Err())
		})
	}
}

func (f *databaseReader) readDecisions() {
	for _, decision := range withoutUndoneImports(f.tx.Decisions().All()) {
		if err := checkForeignDecision(decision); err != nil {
			f.damaged("%.40q %v", decision.ID, err)
			return
		}
		decision.Author = audit.PlainText(decision.Author)
		for key := range review.AssumptionsOf(decision) {
			f.skipped[key] = f.skipped[key] || !decision.Undone
		}
		// The decisions of a deleted solution stay behind with it.
		if h, live := f.bySolution[decision.Solution]; live {
			f.tx.Stop(f.stageDecision(h, decision))
		}
	}
}

func (f *databaseReader) readClashes() {
	f.theirClashes = map[solution.WorkKey]string{}
	for _, review := range f.tx.Reviews().All() {
		if position := review.Line.End(); review.Reason == record.Clash {
			f.theirClashes[solution.WorkKey{Position: position.Key(), Winner: review.Winner}] = audit.PlainText(review.Text)
		}
	}
}

func checkForeignDecision(d record.Decision) error {
	position, chooses := d.Line.End(), d.Action == record.Approve || d.Action == record.Override || d.Action == record.Try
	switch {
	case d.ID == "" || audit.PlainText(string(d.ID)) != string(d.ID) || d.Winner > board.Black:
		return errors.New("has no proper id or winner")
	case !slices.Contains([]record.Action{record.Approve, record.Override, record.Try, record.MoreTime, record.Skip, record.Note, record.Undo}, d.Action) || (d.Action == record.Undo) != (d.Undoes != ""):
		return errors.New("is no known decision")
	case chooses && (position.Turn() != d.Winner || !position.IsLegal(d.Move)) || !chooses && d.Move != board.NoMove:
		return errors.New("has a move that is not legal")
	case d.Action == record.Skip && (d.Plies < 2 || d.Plies > review.MaxAssumedPlies || position.Outcome() != board.Ongoing):
		return errors.New("assumes an impossible length")
	case utf8.RuneCountInString(d.Text) > review.MaxNoteLength:
		return fmt.Errorf("has a text of more than %d characters", review.MaxNoteLength)
	}
	return nil
}

func (f *databaseReader) readBounds() {
	f.tx.Bounds().EachBound(func(bound db.Bound) {
		f.bounds = append(f.bounds, bound)
		f.tx.Stop(f.ctx.Err())
	})
}

func (f *databaseReader) readWork() {
	f.tx.Search().EachWork(func(work db.Work) {
		position := work.Line.End()
		isLegal := work.Move == board.NoMove || position.Turn() == work.Winner && position.IsLegal(work.Move)
		if _, live := f.bySolution[work.Solution]; live && work.Winner <= board.Black && isLegal {
			work.Options = slices.DeleteFunc(work.Options, func(o db.Option) bool { return !position.IsLegal(o.Move) })
			f.work = append(f.work, work)
		}
		f.tx.Stop(f.ctx.Err())
	})
}

// ruledOutEffort is what a try is taken to have failed with if a foreign database has ruled it out: a second or so, after which
// others come first.
const ruledOutEffort proof.Nodes = 1 << 22

// storeHints stores what only orders the work. A bound cannot be replayed, so it is never stored as one.
func (f *databaseReader) storeHints(ctx context.Context) error {
	type pin struct {
		solution record.SolutionID
		key      board.Key
		move     board.Move
	}
	var pins []pin
	for _, h := range f.destinations {
		for key, move := range f.pins[h] {
			if h.started {
				pins = append(pins, pin{h.solution.ID, key, move})
			}
		}
	}
	if err := inTurns(ctx, f.run, pins, func(l *facts.Ledger, p pin) { l.Tx.Solutions().AddPin(p.solution, p.key, p.move) }); err != nil {
		return err
	}
	refuted := map[solution.WorkKey]bool{}
	err := inTurns(ctx, f.run, f.bounds, func(l *facts.Ledger, bound db.Bound) {
		if bound.AtLeast == db.Never {
			refuted[solution.WorkKey{Position: bound.Position, Winner: bound.Winner}] = true
			return
		}
		// Wins end on one side's turn, so one of these two is the length that shortening asks for.
		for within := bound.AtLeast - 1; within >= max(bound.AtLeast-2, 1); within-- {
			l.Tx.Search().PutTry(db.Try{Position: bound.Position, Within: within, Method: db.ShorterWin}, ruledOutEffort)
		}
	})
	if err != nil {
		return err
	}
	return inTurns(ctx, f.run, f.work, func(l *facts.Ledger, theirs db.Work) {
		position := theirs.Line.End()
		ours, started := l.Tx.Search().Work(position.Key(), theirs.Winner)
		if started && (ours.Move == board.NoMove || !refuted[solution.WorkKey{Position: new(position.After(ours.Move)).Key(), Winner: theirs.Winner}]) {
			return
		}
		if _, proven := l.WinAt(&position, theirs.Winner, proof.Proven); !proven {
			theirs.Solution = f.bySolution[theirs.Solution].solutionID()
			theirs.Progress = db.Progress{Split: theirs.Split, Options: theirs.Options}
			l.Tx.Search().PutWork(theirs)
		}
	})
}
