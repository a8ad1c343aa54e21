package tablebase

import (
	"time"

	"lastpiece/enginepool"
)

const (
	// smallGridsBytes is room for the tables that a capture leads to, and for the promotions of a standard table.
	smallGridsBytes enginepool.Bytes = 192 << 20
	// threadBytes is a thread's scratch space and its counts for the model of a large table.
	threadBytes enginepool.Bytes = 24 << 20
)

// gridBytes is a whole table unpacked: the values of each row, and a pointer to them.
func gridBytes(l *layout) enginepool.Bytes { return 2 * (rowBytes + 8) * enginepool.Bytes(l.rows()) }

// shelfBytes is what the grids may take together while a table is built or checked, its own included.
func shelfBytes(material Material) enginepool.Bytes {
	l := newLayout(material)
	own := gridBytes(&l)
	if !material.IsLarge() || l.pawns == 0 {
		return own + smallGridsBytes
	}
	if l.pawns > 1 {
		// A phase reads one side of a phase or two for each promotion.
		return own + 3*smallGridsBytes
	}
	// The phases in which the only pawn can promote may read one side of each table that it leads to, from end to end.
	// They come first, and are a sixth of all.
	var promoted enginepool.Bytes
	for _, next := range material.successors() {
		if next.IsLarge() {
			promoted += gridBytes(new(newLayout(next))) / 2
		}
	}
	return max(own, own/6+promoted) + 2*smallGridsBytes
}

// memoryNeeded is an upper estimate of what one worker takes for a table.
func memoryNeeded(material Material, threads int) enginepool.Bytes {
	const (
		// A row on its way into the file has a storedRow, and its code twice.
		perRow = 32 + 2*24
		// A row of the phase has, for each side, the state of the analysis, its findings, and a dozen seeds.
		perPhaseRow = 2 * (72 + 48 + 12*16)
	)
	l := newLayout(material)
	solving, encoding := perPhaseRow*enginepool.Bytes(l.phaseOf(0).rows), perRow*enginepool.Bytes(l.rows())
	if !material.IsLarge() {
		return shelfBytes(material) + solving + encoding
	}
	return shelfBytes(material) + max(solving, encoding) + threadBytes*enginepool.Bytes(threads)
}

// MostMemory is enough for any table.
const MostMemory enginepool.Bytes = 3584 << 20

// Memory is the least with which a table is built.
func (m Material) Memory() enginepool.Bytes { return memoryNeeded(m, 1) }

// Cost estimates the time that one core takes to build a table, and the size of its file. Both vary severalfold with
// the length of its wins.
func (m Material) Cost() (time.Duration, enginepool.Bytes) {
	const (
		perRow, perStoredRow = time.Microsecond, 4 * time.Microsecond
		bytesPerStoredRow    = 8
	)
	l := newLayout(m)
	// Twins share their rows.
	stored, twins := l.rows(), rowIndex(1)
	for i := 1; i < l.runner; i++ {
		twins++
		if l.pieces[i] != l.pieces[i-1] {
			twins = 1
		}
		stored /= twins
	}
	return perRow*time.Duration(l.rows()) + perStoredRow*time.Duration(stored), bytesPerStoredRow * enginepool.Bytes(stored)
}
