package importer

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/review"
)

// offeredFacts are the wins of another database. Lengths fall along them, so in the order of their lengths they can be
// staged a part at a time, each resting on the stored ones. One map of them all would be read and written at random.
type offeredFacts struct {
	*run
	byLength *spill.Ranked[offer]
	count    board.Positions
	// waiting have yet to be looked up in our database.
	waiting []offer
	// sources name whose word the assumed lengths are.
	sources map[offer]string
}

type offer struct {
	key board.Key
	entry
	// ours is the length of our own proof before the import, or zero.
	ours board.Plies
}

// readFacts takes each win at the highest clock that it claims. A claim's line is not stored, so it cannot be replayed
// and becomes an assumption.
func (f *databaseReader) readFacts() {
	all := &offeredFacts{run: f.run, byLength: spill.NewRanked[offer](f.space), sources: map[offer]string{}}
	f.storeParts = all.store
	f.tx.Facts().EachFact(func(key board.Key, ws []proof.Win) {
		// The summary counts a position once: by its first proof, or if it has none by its first win.
		counted, hasProof := false, slices.ContainsFunc(ws, func(win proof.Win) bool { return win.Trust == proof.Proven })
		for _, win := range ws {
			offered := offer{key: key, entry: entry{move: win.Move, plies: win.Plies, tentative: win.Trust != proof.Proven}}
			offered.repeated = counted || hasProof && offered.tentative
			switch {
			case win.Trust == proof.Proven:
				offered.clock = uint8(board.ClockLimit - win.DTZ)
			case facts.IsSkip(win) && f.skipped[key] || win.Plies > review.MaxAssumedPlies:
				continue
			case facts.IsUnprovenLeaf(win):
				offered.assumed = win.Plies
				all.sources[offered] = audit.PlainText(f.tx.Facts().Source(key, win.Trust))
			}
			counted = counted || !offered.repeated
			if all.waiting = append(all.waiting, offered); len(all.waiting) == reportInterval {
				f.tx.Stop(all.takeWaiting(f.ctx))
			}
		}
	})
	f.tx.Stop(all.takeWaiting(f.ctx))
}

func (all *offeredFacts) takeWaiting(ctx context.Context) error {
	if all.count += board.Positions(len(all.waiting)); all.count > maxStaged {
		return errTooManyPositions
	}
	all.progress("reading", all.count)
	keys := make([]board.Key, len(all.waiting))
	for i := range all.waiting {
		keys[i] = all.waiting[i].key
	}
	ours, err := all.provenLengthsAt(ctx, keys)
	all.ownFailure = cmp.Or(all.ownFailure, err)
	for _, offered := range all.waiting {
		offered.ours = ours[offered.key]
		all.byLength.Add(int(offered.plies), offered)
	}
	all.waiting = all.waiting[:0]
	return cmp.Or(err, all.space.Err())
}

func (all *offeredFacts) store(ctx context.Context) error {
	failed := spill.NewMap[board.Key, struct{}](all.space)
	var part []offer
	for offered := range all.byLength.All() {
		if part = append(part, offered); len(part) < partPositions {
			continue
		}
		if err := all.storePart(ctx, part, failed); err != nil {
			return err
		}
		part = part[:0]
	}
	return all.storePart(ctx, part, failed)
}

// storePart adds to failed the positions with a move that is not proven.
func (all *offeredFacts) storePart(ctx context.Context, part []offer, failed *spill.Map[board.Key, struct{}]) error {
	if err := all.space.Err(); err != nil {
		return err
	}
	o, before := emptyStaged(all.name, nil), spill.NewArray[board.Plies](nil)
	o.failedEarlier = failed
	before.Append(0)
	for _, offered := range part {
		added, err := o.add(offered.key, offered.entry)
		if err != nil {
			return err
		}
		added.repeated = offered.repeated
		o.put(&added)
		o.order.Append(added.index)
		before.Append(offered.ours)
		if offered.ours = 0; offered.assumed > 0 {
			o.sources[added.index] = all.sources[offered]
		}
	}
	err := all.storeOver(ctx, o, before)
	for e := range o.all(ctx) {
		if e.index == 0 || e.state == entryProven {
			continue
		}
		if _, _, known := failed.Find(&e.key); !known {
			failed.Add(&e.key, struct{}{})
		}
	}
	return err
}
