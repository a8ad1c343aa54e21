package solverctl

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

// The positions of one transaction: at first, and at most. In between, as many as take two turns' time.
const firstBatch, importBatch = 1 << 11, 1 << 16

// storeOffer replays and stores an offer from the ends up.
func (im *importer) storeOffer(ctx context.Context, o *offer) error {
	before, err := im.provenLengths(ctx, o)
	if err != nil {
		return err
	}
	var done board.Positions
	for left, size := o.order, cmp.Or(im.asked.batch, firstBatch); len(left) > 0; {
		batch := left[:min(size, len(left))]
		left = left[len(batch):]
		im.progress("storing", done)
		// The replay needs only a snapshot, which gives other writers their turn.
		var below []board.Key
		err := im.read(ctx, func(l *ledger) (err error) {
			below, err = im.replayBatch(ctx, l, o, batch)
			return err
		})
		if err != nil {
			return err
		}
		started := time.Now()
		if err := im.takeTurn(ctx, func(l *ledger, _ func() bool) error { return l.storeBatch(o, batch, below) }); err != nil {
			return err
		}
		size = cmp.Or(im.asked.batch, min(max(int(int64(size)*int64(2*turnTime)/int64(time.Since(started)+1)), 64), 2*size, importBatch))
		done += board.Positions(len(batch))
	}
	after, err := im.provenLengths(ctx, o)
	if err != nil {
		return err
	}
	im.tally(o, before, after)
	return im.write(ctx, func(l *ledger) error {
		l.followOffer(o, after)
		return nil
	})
}

func (l *ledger) storeBatch(o *offer, batch []entryIndex, below []board.Key) error {
	var facts []replayedFact
	for _, i := range batch {
		e := &o.entries[i]
		if below = append(below, e.key); e.state == entryProven {
			facts = append(facts, replayedFact{e.key, enginepool.Win{Move: e.move, Plies: e.plies, Quiet: board.Plies(e.quiet)}})
		}
	}
	l.fetch(below)
	if err := l.addReplayed(facts); err != nil {
		return err
	}
	// The edges come first, so that whatever is assumed or proven below an unfinished move, now or later, reaches it.
	for _, i := range batch {
		if e := &o.entries[i]; e.state == entryUnfinished && e.move != board.NoMove {
			l.link(new(e.key.Position()), e.move)
		}
	}
	l.backUp()
	for _, i := range batch {
		e := &o.entries[i]
		if e.state == entryDropped {
			continue
		}
		position := e.key.Position()
		if e.assumed > 0 && !l.assume(&position, e.move, e.assumed, cmp.Or(o.sources[i], o.source)) {
			e.assumed = 0
		}
		if e.move != board.NoMove && (e.state == entryUnfinished || l.hasHearsay()) {
			l.revalue(&position, e.move)
		}
	}
	return nil
}

// assume takes a length on someone's word, and reports whether that is news. The source kept is that of the shortest.
func (l *ledger) assume(position *board.Position, move board.Move, plies board.Plies, source string) bool {
	key, win := position.Key(), db.Win{Move: move, Plies: plies, Quiet: 1, Trust: db.Assumed}
	if move != board.NoMove && !position.IsZeroing(move) {
		// The word vouches for no clock, but at the last one the move itself would draw.
		win.Quiet = min(2, plies)
	}
	win.Haste = win.Quiet
	stored := l.winsOf(key)
	switch {
	case slices.ContainsFunc(stored, func(w db.Win) bool { return isHearsay(w) && w.Move == move && w.Plies == plies }):
		return false
	case slices.ContainsFunc(stored, func(w db.Win) bool { return isHearsay(w) && w.Trust == db.Assumed && w.Plies <= plies }):
		l.addWin(key, win)
	default:
		l.addHearsay(key, win, source)
	}
	return slices.Contains(l.winsOf(key), win)
}

// provenLengths gives the length of the stored proof, or zero, for each entry.
func (im *importer) provenLengths(ctx context.Context, o *offer) ([]board.Plies, error) {
	lengths := make([]board.Plies, 0, len(o.entries))
	for batch := range slices.Chunk(o.entries, importBatch) {
		keys, proven := make([]board.Key, len(batch)), map[board.Key]board.Plies{}
		for i := range batch {
			keys[i] = batch[i].key
		}
		err := im.store.View(ctx, func(tx *db.Tx) error {
			tx.WinsAt(keys, func(key board.Key, ws []db.Win) {
				shortest, _ := wins(ws).best(db.Proven, 0)
				proven[key] = shortest.Plies
			})
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			lengths = append(lengths, proven[key])
		}
	}
	return lengths, nil
}

func (im *importer) tally(o *offer, before, after []board.Plies) {
	for i := entryIndex(1); int(i) < len(o.entries); i++ {
		e := &o.entries[i]
		if e.assumed > 0 && e.state != entryDropped && (after[i] == 0 || e.assumed < after[i]) {
			im.summary.Assumed++
		}
		switch {
		case e.earlier != 0 && o.entries[e.earlier].key == e.key:
		case after[i] == 0 && e.state == entryUnfinished && e.move != board.NoMove:
			im.summary.Unproven++
		case after[i] == 0:
		case before[i] == 0:
			im.summary.New++
		case after[i] < before[i]:
			im.summary.Better++
		default:
			im.summary.Known++
		}
		// Every other move was held to the clock by the move above it.
		if e.parent == 0 && e.state == entryProven && !e.tentative {
			if root, walked := o.roots[i]; walked {
				if end := root.line.End(); end.Clock()+board.Plies(e.quiet) > board.ClockLimit {
					im.summary.reject("%v", &verify.Rejection{Line: root.line, Reason: drawnByClock})
				}
			}
		}
	}
}

// mostFollowed keeps the loop nimble: it looks at every split position at each turn.
const mostFollowed = 256

// followOffer has the loop resume down the file's moves where they are not proven, unless it has work there already.
func (l *ledger) followOffer(o *offer, proven []board.Plies) {
	var open []entryIndex
	// depths is zero where a position, or one on the way to it, needs no work. A walk adds parents before children.
	depths := make([]int16, len(o.entries))
	for i := entryIndex(1); int(i) < len(o.entries); i++ {
		e := &o.entries[i]
		if proven[i] > 0 || e.state != entryUnfinished || e.move == board.NoMove {
			continue
		}
		if _, isRoot := o.roots[i]; isRoot || depths[e.parent] > 0 {
			open, depths[i] = append(open, i), depths[e.parent]+1
		}
	}
	slices.SortStableFunc(open, func(a, b entryIndex) int { return cmp.Compare(depths[a], depths[b]) })
	open = open[:min(len(open), mostFollowed)]
	openBelow := map[entryIndex]db.Nodes{}
	for _, i := range slices.Backward(open) {
		e := &o.entries[i]
		openBelow[e.parent] += openBelow[i] + 1
		option := db.Option{Move: e.move, Advised: true}
		if !e.tentative {
			option.Grace = graceStep * openBelow[i]
		}
		line, h := o.wayTo(i)
		if _, started := l.tx.Work(e.key, h.target.Winner); started || !isPlayable(line) {
			continue
		}
		l.tx.PutWork(db.Work{
			Line: line, Winner: h.target.Winner, Solution: h.solution.ID, Move: e.move,
			Progress: db.Progress{Split: openBelow[i] > 0, Options: []db.Option{option}},
		})
	}
}
