package importer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/verify"
)

// The positions of one transaction: at first, and at most. In between, as many as take two turns' time.
const firstBatch, importBatch = 1 << 5, 1 << 16

// stagedParts store a proof that comes from the ends up, and hold only a part of it at a time.
type stagedParts struct {
	*run
	// lookedUp says that add is given the provenLengths. Otherwise each part looks its own up.
	lookedUp bool
	part     *staged
	before   *spill.Array[board.Plies]
}

func (p *stagedParts) add(ctx context.Context, key board.Key, e entry, ours board.Plies) error {
	if p.part == nil {
		p.part, p.before = emptyStaged("", nil), spill.NewArray[board.Plies](nil)
		p.part.provenOnly = true
		p.before.Append(0)
	}
	p.before.Append(ours)
	added, err := p.part.add(key, e)
	p.part.order.Append(added.index)
	if err != nil || p.part.order.Len() < partPositions {
		return err
	}
	return p.store(ctx)
}

// store must follow the last add.
func (p *stagedParts) store(ctx context.Context) error {
	part := p.part
	if p.part = nil; part == nil {
		return ctx.Err()
	} else if p.lookedUp {
		return p.storeOver(ctx, part, p.before)
	}
	return p.storeStaged(ctx, part)
}

// storeStaged replays and stores a staged import from the ends up.
func (im *run) storeStaged(ctx context.Context, o *staged) error {
	before, err := im.provenLengths(ctx, o, func(stagedEntry) board.Plies { return 0 })
	if err != nil {
		return err
	}
	return im.storeOver(ctx, o, before)
}

// storeOver is storeStaged for entries whose provenLengths are known.
func (im *run) storeOver(ctx context.Context, o *staged, before *spill.Array[board.Plies]) error {
	var batch []stagedEntry
	for done := 0; done < o.order.Len(); done += len(batch) {
		batch = batch[:0]
		for i := done; i < min(done+im.batch, o.order.Len()); i++ {
			batch = append(batch, o.get(o.order.Get(i)))
		}
		im.progress("storing", im.stored)
		// The replay needs only a snapshot, which gives other writers their turn.
		var below []board.Key
		var lookedUp facts.WinCache
		err := im.Facts.Read(ctx, func(l *facts.Ledger) (err error) {
			l.Reuse(&lookedUp)
			below, err = replayBatch(ctx, im, l, o, batch)
			return err
		})
		if err != nil {
			return err
		}
		started := time.Now()
		err = im.takeTurn(ctx, func(l *facts.Ledger, _ func() bool) error {
			l.TakeOver(&lookedUp)
			return storeBatch(l, o, batch, below)
		})
		if err != nil {
			return err
		}
		if len(batch) == im.batch {
			im.batch = min(max(int(int64(im.batch)*int64(2*turnTime)/int64(time.Since(started)+1)), firstBatch), 2*im.batch, importBatch)
		}
		im.stored += board.Positions(len(batch))
	}
	after, err := im.provenLengths(ctx, o, func(e stagedEntry) board.Plies {
		// Of a new proof it matters only that there is one.
		if e.state == entryProven && e.assumed == 0 && before.Get(int(e.index)) == 0 {
			return e.plies
		}
		return 0
	})
	if err != nil {
		return err
	}
	defer before.Free()
	defer after.Free()
	im.tally(ctx, o, before, after)
	open := shallowestOpen(ctx, o, after, im.space)
	return im.Facts.Write(ctx, func(l *facts.Ledger) error {
		resumeAlong(l, o, open)
		return im.space.Err()
	})
}

func storeBatch(l *facts.Ledger, o *staged, batch []stagedEntry, below []board.Key) error {
	var stored []facts.ReplayedFact
	for _, e := range batch {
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
	for _, e := range batch {
		if e.state == entryUnfinished && e.move != board.NoMove {
			l.Link(new(e.key.Position()), e.move)
		}
	}
	l.BackUp()
	for _, e := range batch {
		if e.state == entryDropped {
			continue
		}
		position := e.key.Position()
		if e.assumed > 0 && !l.Assume(&position, e.move, e.assumed, cmp.Or(o.sources[e.index], o.source)) {
			e.assumed = 0
			o.put(&e)
		}
		if e.move != board.NoMove && (e.state == entryUnfinished || l.HasUnproven()) {
			l.Revalue(&position, e.move)
		}
	}
	return nil
}

// provenLengths gives the length of the stored proof, or zero, for each entry. It looks up only those for which known gives zero.
func (im *run) provenLengths(ctx context.Context, o *staged, known func(stagedEntry) board.Plies) (*spill.Array[board.Plies], error) {
	lengths := spill.NewArray[board.Plies](im.space)
	var keys []board.Key
	var indexes []int
	for e := range o.all(ctx) {
		plies := known(e)
		if i := lengths.Append(plies); plies == 0 {
			keys, indexes = append(keys, e.key), append(indexes, i)
		}
		if len(keys) < importBatch && int(e.index) < o.entries.Len()-1 {
			continue
		}
		proven, err := im.provenLengthsAt(ctx, keys)
		if err != nil {
			return nil, err
		}
		for i, key := range keys {
			if proven[key] > 0 {
				lengths.Set(indexes[i], proven[key])
			}
		}
		keys, indexes = keys[:0], indexes[:0]
	}
	return lengths, ctx.Err()
}

func (im *run) provenLengthsAt(ctx context.Context, keys []board.Key) (map[board.Key]board.Plies, error) {
	proven := map[board.Key]board.Plies{}
	return proven, im.Facts.DB.View(ctx, func(tx *db.Tx) error {
		tx.Facts().WinsAt(keys, func(key board.Key, ws []proof.Win) {
			shortest, _ := facts.Wins(ws).Best(proof.Proven, 0)
			proven[key] = shortest.Plies
		})
		return nil
	})
}

func (im *run) tally(ctx context.Context, o *staged, lengthsBefore, lengthsAfter *spill.Array[board.Plies]) {
	for e := range o.all(ctx) {
		before, after := lengthsBefore.Get(int(e.index)), lengthsAfter.Get(int(e.index))
		if e.assumed > 0 && e.state != entryDropped && (after == 0 || e.assumed < after) {
			im.summary.Assumed++
		}
		switch {
		case e.repeated:
		case after == 0 && e.state == entryUnfinished && e.move != board.NoMove:
			im.summary.Unproven++
		case after == 0:
		case before == 0:
			im.summary.New++
		case after < before:
			im.summary.Better++
		default:
			im.summary.Known++
		}
		// Every other move was held to the clock by the move above it.
		if e.parent == 0 && e.state == entryProven && !e.tentative {
			if root, walked := o.roots[e.index]; walked {
				if end := root.line.End(); end.Clock()+board.Plies(e.dtz) > board.ClockLimit {
					im.summary.reject("%v", &verify.Rejection{Line: root.line, Reason: drawnByClock})
				}
			}
		}
	}
}

// mostFollowed keeps the loop nimble: it looks at every split position at each turn.
const mostFollowed = 256

// shallowestOpen lists the unproven moves that are nearest to a root, parents first.
func shallowestOpen(ctx context.Context, o *staged, proven *spill.Array[board.Plies], space *spill.Space) (open []stagedEntry) {
	// depths is zero where a position, or one on the way to it, needs no work. A walk adds parents before children.
	depths := spill.NewArray[int16](space)
	defer depths.Free()
	depthOf := func(i entryIndex) int16 { return depths.Get(int(i)) }
	keepShallowest := func() {
		slices.SortStableFunc(open, func(a, b stagedEntry) int { return cmp.Compare(depthOf(a.index), depthOf(b.index)) })
		open = open[:min(len(open), mostFollowed)]
	}
	for e := range o.all(ctx) {
		depths.Append(0)
		if e.state != entryUnfinished || e.move == board.NoMove || proven.Get(int(e.index)) > 0 {
			continue
		}
		if _, isRoot := o.roots[e.index]; isRoot || depthOf(e.parent) > 0 {
			depths.Set(int(e.index), depthOf(e.parent)+1)
			if open = append(open, e); len(open) == 16*mostFollowed {
				keepShallowest()
			}
		}
	}
	keepShallowest()
	return open
}

// resumeAlong has the loop resume down the file's open moves, unless it has work there already.
func resumeAlong(l *facts.Ledger, o *staged, open []stagedEntry) {
	openBelow := map[entryIndex]proof.Nodes{}
	for _, e := range slices.Backward(open) {
		i := e.index
		openBelow[e.parent] += openBelow[i] + 1
		option := db.Option{Move: e.move, Advised: true}
		if !e.tentative {
			option.Grace = search.GraceStep * openBelow[i]
		}
		line, h := o.wayTo(e)
		if _, started := l.Tx.Search().Work(e.key, h.target.Winner); started || !isPlayable(line) {
			continue
		}
		l.Tx.Search().PutWork(db.Work{
			Line: line, Winner: h.target.Winner, Solution: h.solution.ID, Move: e.move,
			Progress: db.Progress{Split: openBelow[i] > 0, Options: []db.Option{option}},
		})
	}
}
