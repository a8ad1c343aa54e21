package lsm

import (
	"math"
	"slices"
	"sync/atomic"
)

// Pace says how runs are merged, in records.
type Pace struct {
	// Small is the size up to which a run is merged with any newer one.
	Small int64
	// Step is the least that a transaction does of each merge under way.
	Step int64
}

// DefaultPace takes some 10 ms a step.
var DefaultPace = Pace{Small: 256, Step: 1 << 15}

// stepsPerRecord makes a merge end long before the runs that arrive meanwhile have grown to its size.
const stepsPerRecord = 4

// Flush stores the records that have been put, and takes each merge a step further. The step is in line with the
// number of those records, so no transaction takes long because the tree is large.
func (t *Tree) Flush(pace Pace) error {
	if len(t.pending.records) == 0 {
		return nil
	}
	added := int64(len(t.pending.records))
	step := max(pace.Step, stepsPerRecord*added)
	t.edit()
	// What is due and small is merged straight from memory.
	due := t.due(0, added, pace, added+step)
	if err := t.merge(0, due, math.MaxInt64); err != nil {
		return err
	}
	for i := 0; i < len(t.runs); i += 1 + t.runs[i].inputs {
		if inputs := t.runs[i].inputs; inputs > 0 {
			if err := t.merge(i, inputs, step); err != nil {
				return err
			}
		}
	}
	if due := t.due(1, t.runs[0].records, pace, math.MaxInt64); due > 0 {
		if err := t.merge(0, 1+due, step); err != nil {
			return err
		}
	}
	return t.save()
}

// due counts the runs from first on that are to be merged with so many newer records, within a limit on the sum.
// Each run that stays is larger than all newer ones together, so their number is the logarithm of the tree's size.
func (t *Tree) due(first int, newer int64, pace Pace, most int64) (count int) {
	for i, r := range t.runs[first:] {
		if r.inputs > 0 || newer+r.records > most {
			break
		}
		if r.records <= max(newer, pace.Small) {
			count = i + 1
		}
		newer += r.records
	}
	return count
}

// merge takes up to step records from memory and so many runs. At first is either the first of those, or the output of
// an earlier step. The output takes its place.
func (t *Tree) merge(first, count int, step int64) error {
	// The newest facts are the likeliest to be asked for.
	b, start := builder{Tree: t, cachesIndexes: true, cachesBlocks: len(t.pending.records) > 0}, first
	var passed *Key
	if count > 0 && t.runs[first].inputs > 0 {
		output := t.runs[first]
		directory, err := t.directoryOf(&output)
		if err != nil {
			return err
		}
		b.directory, b.records, passed, start = slices.Clone(directory.rows), output.records, &output.merged, first+1
		b.last = output.merged
		if err := t.drop(output.directory, 1); err != nil {
			return err
		}
	}
	inputs := t.runs[start : start+count]
	b.isOldest = start+count == len(t.runs)
	cursors := []*cursor{t.pending.cursor(nil)}
	t.pending = memtable{}
	for i := range inputs {
		c, err := t.cursorOn(&inputs[i], nil, passed)
		if err != nil {
			return err
		}
		cursors = append(cursors, c)
	}
	var merged Key
	ended, err := each(cursors, func(r *Record) (bool, error) {
		merged, step = r.Key, step-1
		return step > 0, b.append(r)
	})
	if err != nil {
		return err
	}
	output, err := b.finish()
	for i := 0; i < count && err == nil; i++ {
		if ended {
			err = t.dropRun(&inputs[i], passed)
		} else {
			err = t.dropSegments(&inputs[i], passed, &merged)
		}
	}
	if ended {
		t.runs = slices.Replace(t.runs, first, start+count, output)
	} else {
		output.inputs, output.merged = count, merged
		t.runs = slices.Replace(t.runs, first, start, output)
	}
	return err
}

// Rewrite passes every record through edit, which removes one by emptying it, and leaves a single run.
func (t *Tree) Rewrite(edit func(*Record) error) error {
	cursors, err := t.cursors(nil)
	if err != nil {
		return err
	}
	return t.Replace(func(add func(*Record) error) error {
		_, err := each(cursors, func(r *Record) (bool, error) {
			if err := edit(r); err != nil {
				return false, err
			}
			return true, add(r)
		})
		return err
	})
}

// Replace makes the tree hold just the records that fill adds, in ascending order.
func (t *Tree) Replace(fill func(add func(*Record) error) error) error {
	b := builder{Tree: t, isOldest: true}
	if err := fill(b.append); err != nil {
		return err
	}
	only, err := b.finish()
	for i := 0; i < len(t.runs) && err == nil; i++ {
		err = t.dropRun(&t.runs[i], t.passedIn(i))
	}
	if err != nil {
		return err
	}
	t.edit()
	t.runs, t.pending = []run{only}, memtable{}
	return t.save()
}

// edit makes the manifest the tree's own, since other transactions may be reading it.
func (t *Tree) edit() {
	t.manifest = &manifest{version: t.version + 1, runs: slices.Clone(t.runs)}
}

func (t *Tree) save() error {
	t.stored, t.opened = manifestRef.seal(t.encode()), make([]atomic.Pointer[openRun], len(t.runs))
	return t.blobs.Write(manifestRef.id, [][]byte{t.stored})
}
