package lsm

import (
	"encoding/binary"
	"sync/atomic"
)

// manifestRef names the blob that each change replaces. A tree without any blob is empty.
var manifestRef = ref{}

// A manifest lists the runs, the newest first.
type manifest struct {
	// version rises with each change.
	version uint64
	runs    []run

	stored []byte
	// opened spares the look-ups of all transactions on this version most visits to the cache.
	opened []atomic.Pointer[openRun]
}

type run struct {
	directory ref
	records   int64
	// inputs, unless zero, says that this is the output so far of merging the next runs. Up to and including the key
	// merged it stands for them, and their segments there may be gone.
	inputs int
	merged Key
}

const (
	runSize = refSize + 8 + 1 + KeySize
	// mostRuns is far above what merging leaves, and bounds the work that a made-up file can cause.
	mostRuns = 255
)

func (m *manifest) encode() []byte {
	b := binary.BigEndian.AppendUint64(make([]byte, 0, 12+len(m.runs)*runSize), m.version)
	for _, r := range m.runs {
		b = binary.BigEndian.AppendUint64(r.directory.appendTo(b), uint64(r.records))
		b = append(append(b, byte(r.inputs)), r.merged[:]...)
	}
	return b
}

func decodeManifest(b []byte) (*manifest, error) {
	if len(b)%runSize != 8 || len(b)/runSize > mostRuns {
		return nil, ErrDamaged
	}
	m := &manifest{version: binary.BigEndian.Uint64(b), runs: make([]run, len(b)/runSize)}
	m.opened, b = make([]atomic.Pointer[openRun], len(m.runs)), b[8:]
	for i, inputsLeft := 0, 0; i < len(m.runs); i, b = i+1, b[runSize:] {
		r := run{refIn(b), int64(binary.BigEndian.Uint64(b[refSize:])), int(b[refSize+8]), Key(b[refSize+9:])}
		if r.inputs > 0 && inputsLeft > 0 || i+r.inputs >= len(m.runs) {
			return nil, ErrDamaged
		}
		m.runs[i], inputsLeft = r, max(inputsLeft-1, r.inputs)
	}
	return m, nil
}

// A segment is an index, followed by its blocks.
type segment struct {
	index  ref
	blocks int
}

const (
	// segmentBlocks keeps an index quick to read for a single look-up, and a directory quick to write.
	segmentBlocks  = 128
	directoryWidth = KeySize + refSize + 1
)

func segmentIn(directory table, i int) segment {
	row := directory.after(i)
	return segment{refIn(row), int(row[refSize])}
}

func (t *Tree) directoryOf(r *run) (table, error) {
	rows, err := t.readThrough(&t.cache.indexes, r.directory)
	if err == nil && len(rows)%directoryWidth != 0 {
		return table{}, ErrDamaged
	}
	return table{rows, directoryWidth}, err
}

type index struct {
	at ref
	// lastKeys has a row for each block, and keys has all of the segment's.
	lastKeys table
	keys     filter
}

func (t *Tree) indexOf(s segment) (*index, error) {
	content, salvaged := t.salvaged[s.index]
	if !salvaged {
		var err error
		if content, err = t.readThrough(&t.cache.indexes, s.index); err != nil {
			return nil, err
		}
	}
	filterAt := s.blocks * KeySize
	if len(content) <= filterAt || (len(content)-filterAt)%lineSize != 0 {
		return nil, ErrDamaged
	}
	return &index{s.index, table{content[:filterAt], KeySize}, content[filterAt:]}, nil
}

type openRun struct {
	directory table
	// indexes has room for the first segments only, since what it holds is beyond the cache's control.
	indexes []atomic.Pointer[index]
}

const mostOpenIndexes = 2048

// indexFor gives nil if all of a run's keys are lower.
func (t *Tree) indexFor(run int, key *Key) (*index, error) {
	opened := t.opened[run].Load()
	if opened == nil {
		directory, err := t.directoryOf(&t.runs[run])
		if err != nil {
			return nil, err
		}
		opened = &openRun{directory, make([]atomic.Pointer[index], min(directory.len(), mostOpenIndexes))}
		t.opened[run].Store(opened)
	}
	i := opened.directory.search(key)
	switch {
	case i == opened.directory.len():
		return nil, nil
	case i >= len(opened.indexes):
		return t.indexOf(segmentIn(opened.directory, i))
	}
	if found := opened.indexes[i].Load(); found != nil {
		return found, nil
	}
	found, err := t.indexOf(segmentIn(opened.directory, i))
	opened.indexes[i].Store(found)
	return found, err
}
