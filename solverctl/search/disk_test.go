package search

import (
	"errors"
	"path/filepath"
	"testing"

	"lastpiece/db"
	"lastpiece/solverctl/job"
)

// fillingDisk has a file that takes all that is not free.
type fillingDisk struct{ size, taken uint64 }

func (*fillingDisk) Path() string { return "work.db" }

func (d *fillingDisk) Room() (taken, free uint64, _ error) { return d.taken, d.size - d.taken, nil }

func TestARunIsWarnedOnceAndThenStoppedBeforeItsDiskIsFull(t *testing.T) {
	for _, size := range []uint64{50 << 20, 2 << 30, 500 << 30} {
		disk := &fillingDisk{size: size}
		var warnedAt []uint64
		watch := diskWatch{file: disk}
		report := &job.Reporter{Watcher: job.Watcher{Log: func(job.Event) { warnedAt = append(warnedAt, size-disk.taken) }}}
		var err error
		for ; err == nil && disk.taken < size; disk.taken += size / 10_000 {
			err = watch.check(report)
		}
		left := size - disk.taken
		if !errors.Is(err, db.ErrDiskFull) || left < min(size/4, 128<<20) || left > size/2 || len(warnedAt) != 1 || warnedAt[0] < 2*left {
			t.Errorf("of %d bytes: warned with %d left, and with %d: %v", size, warnedAt, left, err)
		}
	}
}

func TestARealDiskHasRoomForANewFile(t *testing.T) {
	store, err := db.Open(filepath.Join(t.TempDir(), "work.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if taken, free, err := store.Room(); taken == 0 || free < taken || err != nil {
		t.Errorf("%d bytes are taken and %d free: %v", taken, free, err)
	}
}
