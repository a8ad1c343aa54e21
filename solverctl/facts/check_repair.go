package facts

import (
	"cmp"
	"maps"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
)

// repair first takes away all that may rest on a wrong win, and then builds up again what still holds.
func (i *inspector) repair(checkup *Checkup) error {
	i.replaceUnreadable()
	found, err := i.everything()
	if err != nil {
		return err
	}
	// The wrong wins of a damaged block have gone by now, and are still to be reported.
	gone := slices.DeleteFunc(slices.Clone(checkup.Wrong), i.isStored)
	checkup.note(found)
	checkup.Wrong = append(gone, checkup.Wrong...)
	if err := i.purge(found.flaws); err != nil {
		return err
	}
	// A refutation may rest on the other side's win, and a claim on any.
	i.tx.Bounds().DeleteDerivedBounds()
	i.rebuild(i.dropDerivedClaims())
	// Rebuilding goes by the fast move generator and the stored edges, so its work is checked too.
	if found, err = i.everything(); err != nil {
		return err
	}
	if err := i.purge(found.flaws); err != nil {
		return err
	}
	for key, old := range i.before {
		if now := Wins(i.tx.Facts().Wins(key)).proven(); len(now) == 0 {
			checkup.Reopened++
		} else if !slices.EqualFunc(now, old.proven(), func(a, b proof.Win) bool { return CompareWins(a, b) == 0 }) {
			checkup.Corrected++
		}
	}
	i.tx.Advance(db.Extended)
	i.tx.Advance(db.Revised)
	return nil
}

func (i *inspector) isStored(wrong WrongWin) bool {
	return slices.ContainsFunc(i.tx.Facts().Wins(wrong.Position.Key()), func(w proof.Win) bool { return w.Move == wrong.Move && w.Plies == wrong.Plies })
}

// purge drops wins until all that are left hold. Edges lead to most parents at once, but not every parent has one,
// and they may be damaged too: only a pass over everything shows that none is left.
func (i *inspector) purge(flaws []flaw) error {
	for len(flaws) > 0 {
		found, err := i.parentsOf(i.drop(flaws))
		if err == nil && len(found.flaws) == 0 {
			found, err = i.everything()
		}
		if err != nil {
			return err
		}
		flaws = found.flaws
	}
	return nil
}

// drop removes wins, and returns their positions.
func (i *inspector) drop(flaws []flaw) []board.Key {
	kept := map[board.Key][]proof.Win{}
	for _, flaw := range flaws {
		ws, read := kept[flaw.key]
		if !read {
			ws = i.tx.Facts().Wins(flaw.key)
		}
		if _, noted := i.before[flaw.key]; !noted {
			i.before[flaw.key] = ws
		}
		kept[flaw.key] = Wins(ws).without(func(w proof.Win) bool { return w == flaw.win })
	}
	i.tx.Facts().PutWins(kept)
	return slices.Collect(maps.Keys(kept))
}

func (i *inspector) parentsOf(children []board.Key) (found inspection, err error) {
	var parents []board.Key
	for _, edge := range i.tx.Facts().EdgesTo(children...) {
		parents = append(parents, edge.Parent)
	}
	var facts []storedFact
	i.tx.Facts().WinsAt(parents, func(key board.Key, ws []proof.Win) { facts = append(facts, storedFact{key, ws}) })
	err = i.inspect(i.NewLedger(i.ctx, i.tx), i.tx.Facts().Wins, facts, &found)
	return found, cmp.Or(err, i.tx.Err())
}

// dropDerivedClaims removes every unproven win that is not itself someone's word, and returns what its position had.
func (i *inspector) dropDerivedClaims() map[board.Key]Wins {
	isDerived := func(w proof.Win) bool { return w.Trust != proof.Proven && !IsUnprovenLeaf(w) }
	had, kept := map[board.Key]Wins{}, map[board.Key][]proof.Win{}
	i.tx.Facts().EachFact(func(key board.Key, ws []proof.Win) {
		if slices.ContainsFunc(ws, isDerived) {
			had[key], kept[key] = ws, Wins(ws).without(isDerived)
		}
	})
	i.tx.Facts().PutWins(kept)
	return had
}

// rebuild values each move that has lost a win again, the shortest first. A win that was only too short comes back longer.
func (i *inspector) rebuild(claims map[board.Key]Wins) {
	var dropped []flaw
	for _, had := range []map[board.Key]Wins{i.before, claims} {
		for key, ws := range had {
			for _, win := range ws {
				dropped = append(dropped, flaw{key: key, win: win})
			}
		}
	}
	slices.SortFunc(dropped, func(a, b flaw) int { return cmp.Compare(a.win.Plies, b.win.Plies) })
	l := i.NewLedger(i.ctx, i.tx)
	for _, d := range dropped {
		if i.tx.Err() != nil {
			return
		}
		if fresh := d.key.Position(); canPlay(&fresh, d.win.Move) && !IsUnprovenLeaf(d.win) {
			position := fresh.WithClock(board.ClockLimit - d.win.DTZ)
			l.Revalue(&position, d.win.Move)
			// If the move is not won now, a later proof below it must be able to climb.
			l.Link(&fresh, d.win.Move)
		}
	}
	// The new edges are stored before the changes climb, as a wrong length may have put a parent before its child.
	i.tx.Facts().PutEdges(l.newEdges)
	l.newEdges = nil
	l.commit()
}
