package importer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/verify"
)

// The positions of one transaction: at first, and at most. In between, as many as take two turns' time.
const firstBatch, importBatch = 1 << 5, 1 << 16

// storeStaged replays and stores a staged import from the ends up.
func (im *run) storeStaged(ctx context.Context, o *staged) error {
	before, err := im.provenLengths(ctx, o)
	if err != nil {
		return err
	}
	for left, size := o.order, firstBatch; len(left) > 0; {
		batch := left[:min(size, len(left))]
		left = left[len(batch):]
		im.progress("storing", im.stored)
		// The replay needs only a snapshot, which gives other writers their turn.
		var below []board.Key
		err := im.Facts.Read(ctx, func(l *facts.Ledger) (err error) {
			below, err = replayBatch(ctx, im, l, o, batch)
			return err
		})
		if err != nil {
			return err
		}
		started := time.Now()
		if err := im.takeTurn(ctx, func(l *facts.Ledger, _ func() bool) error { return storeBatch(l, o, batch, below) }); err != nil {
			return err
		}
		size = min(max(int(int64(size)*int64(2*turnTime)/int64(time.Since(started)+1)), firstBatch), 2*size, importBatch)
		im.stored += board.Positions(len(batch))
	}
	after, err := im.provenLengths(ctx, o)
	if err != nil {
		return err
	}
	im.tally(o, before, after)
	return im.Facts.Write(ctx, func(l *facts.Ledger) error {
		resumeAlong(l, o, after)
		return nil
	})
}

func storeBatch(l *facts.Ledger, o *staged, batch []entryIndex, below []board.Key) error {
	var stored []facts.ReplayedFact
	for _, i := range batch {
		e := &o.entries[i]
		below = append(below, e.key)
		if e.state == entryProven {
			stored = append(stored, facts.ReplayedFact{Key: e.key, Win: proof.Win{Move: e.move, Plies: e.plies, DTZ: board.Plies(e.dtz)}})
		}
	}
	l.Fetch(below)
	if err := l.AddReplayed(stored); err != nil {
		return err
	}
	// The edges come first, so that whatever is assumed or proven below an unfinished move, now or later, reaches it.
	for _, i := range batch {
		if e := &o.entries[i]; e.state == entryUnfinished && e.move != board.NoMove {
			l.Link(new(e.key.Position()), e.move)
		}
	}
	l.BackUp()
	for _, i := range batch {
		e := &o.entries[i]
		if e.state == entryDropped {
			continue
		}
		position := e.key.Position()
		if e.assumed > 0 && !l.Assume(&position, e.move, e.assumed, cmp.Or(o.sources[i], o.source)) {
			e.assumed = 0
		}
		if e.move != board.NoMove && (e.state == entryUnfinished || l.HasUnproven()) {
			l.Revalue(&position, e.move)
		}
	}
	return nil
}

// provenLengths gives the length of the stored proof, or zero, for each entry.
func (im *run) provenLengths(ctx context.Context, o *staged) ([]board.Plies, error) {
	lengths := make([]board.Plies, 0, len(o.entries))
	for batch := range slices.Chunk(o.entries, importBatch) {
		keys, proven := make([]board.Key, len(batch)), map[board.Key]board.Plies{}
		for i := range batch {
			keys[i] = batch[i].key
		}
		err := im.Facts.DB.View(ctx, func(tx *db.Tx) error {
			tx.Facts().WinsAt(keys, func(key board.Key, ws []proof.Win) {
				shortest, _ := facts.Wins(ws).Best(proof.Proven, 0)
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

func (im *run) tally(o *staged, before, after []board.Plies) {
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
				if end := root.line.End(); end.Clock()+board.Plies(e.dtz) > board.ClockLimit {
					im.summary.reject("%v", &verify.Rejection{Line: root.line, Reason: drawnByClock})
				}
			}
		}
	}
}

// mostFollowed keeps the loop nimble: it looks at every split position at each turn.
const mostFollowed = 256

// resumeAlong has the loop resume down the file's moves where they are not proven, unless it has work there already.
func resumeAlong(l *facts.Ledger, o *staged, proven []board.Plies) {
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
	openBelow := map[entryIndex]proof.Nodes{}
	for _, i := range slices.Backward(open) {
		e := &o.entries[i]
		openBelow[e.parent] += openBelow[i] + 1
		option := db.Option{Move: e.move, Advised: true}
		if !e.tentative {
			option.Grace = search.GraceStep * openBelow[i]
		}
		line, h := o.wayTo(i)
		if _, started := l.Tx.Search().Work(e.key, h.target.Winner); started || !isPlayable(line) {
			continue
		}
		l.Tx.Search().PutWork(db.Work{
			Line: line, Winner: h.target.Winner, Solution: h.solution.ID, Move: e.move,
			Progress: db.Progress{Split: openBelow[i] > 0, Options: []db.Option{option}},
		})
	}
}
