package tables

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
)

// A Builder adds a table once searches have spent more in its material than it costs. Then they lose at most half,
// whether they end that moment or never.
type Builder struct {
	// Usage is the tables to give to the prover.
	Usage
	folder *Folder
	// disk is the most that the folder's tables may take in all, and memory what building one may.
	disk, memory enginepool.Bytes
	// failed keeps a full disk from costing a table's work again and again.
	failed atomic.Bool
}

// nodeTime is about what a node costs one core, on the scale of tablebase.Material.Cost.
const nodeTime = time.Microsecond

// NewBuilder gives nil if tables are switched off, or there is no disk for them.
func (f *Folder) NewBuilder(disk, memory enginepool.Bytes) *Builder {
	if f.set == nil || disk == 0 {
		return nil
	}
	return &Builder{Usage: CountUsage(f.set), folder: f, disk: disk, memory: memory}
}

// Due is the table that has most repaid its cost, if any has that fits the limits. Weighing them all can take a second.
func (b *Builder) Due() (Planned, bool) {
	if b.failed.Load() {
		return Planned{}, false
	}
	room := b.room()
	due := newPlanner(b.Missed(), b.folder.Stock(), 1).best(func(offer Planned) bool {
		return time.Duration(offer.Nodes)*nodeTime > offer.Time && offer.Size <= room && offer.memory <= b.memory
	})
	return due, due.Files > 0
}

// room is what the folder's tables leave of the disk limit.
func (b *Builder) room() enginepool.Bytes {
	room, set := b.disk, b.folder.set
	for _, material := range set.Materials() {
		if file, err := os.Stat(filepath.Join(set.Dir(), material.FileName())); err == nil {
			room -= min(room, enginepool.Bytes(file.Size()))
		}
	}
	return room
}

// Build makes a table and all that it depends on. A stop loses only the file under way. After a failure nothing more is due.
func (b *Builder) Build(ctx context.Context, material tablebase.Material, threads int, progress func(Progress)) error {
	defer b.folder.refresh()
	due := slices.DeleteFunc(tablebase.WithDependencies(material), b.folder.Stock().Usable)
	for i, next := range due {
		// A size is known only once the table is built, so each gets the room that is really left.
		options := tablebase.Options{Threads: threads, Memory: b.memory, LargestFile: max(b.room(), 1), Progress: func(tablebase.Progress) {
			progress(Progress{Done: i, Total: len(due), Fraction: float64(i) / float64(len(due)), Material: next.String()})
		}}
		if _, err := b.folder.set.Generate(ctx, []tablebase.Material{next}, options); err != nil {
			b.failed.Store(ctx.Err() == nil)
			return err
		}
	}
	return nil
}
