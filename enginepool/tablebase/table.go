package tablebase

import (
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"lastpiece/board"
)

// A table reads the values of one material in place, from the bytes of its file.
type table struct {
	layout
	file     []byte
	checksum uint32
	models   [2]model
	// firstBlock is where the blocks begin in the file.
	firstBlock uint32
	index      []byte
	// sound has a bit for each block whose checksum has been seen to hold.
	sound []atomic.Uint64
	// outdated is set where the lengths of long wins cannot be trusted.
	outdated bool
}

var errCutShort = errors.New("it is cut short")

// survive turns a failed read into an error, and restores the goroutine's earlier handling of faults.
// A mapped file faults when it is cut while in use, or when its disk goes away. An index out of range counts too:
// the offsets in a damaged file may point anywhere.
func survive(earlier bool, err *error) {
	debug.SetPanicOnFault(earlier)
	switch failure := recover().(type) {
	case nil:
	case runtime.Error:
		*err = errors.New("a part of it cannot be read")
	default:
		panic(failure)
	}
}

func readTable(material Material, file []byte) (_ *table, err error) {
	defer survive(debug.SetPanicOnFault(true), &err)
	var h header
	if _, err := binary.Decode(file, binary.LittleEndian, &h); err != nil {
		return nil, errCutShort
	}
	switch {
	case h.Magic != magic:
		return nil, errors.New("it does not begin like a table")
	case h.Version < firstFormat || h.Version > ruleFormat:
		return nil, fmt.Errorf("it claims format %d, and this release reads up to format %d", h.Version, ruleFormat)
	case int64(len(file)) < int64(h.FileSize):
		return nil, errCutShort
	case int64(len(file)) > int64(h.FileSize):
		return nil, errors.New("it is longer than its header says")
	case h.ModelEnds[1] < headerBytes || h.ModelEnds[1] > h.FileSize || h.checksumOf(file) != h.Checksum:
		return nil, errors.New("its header fails its checksum")
	case h.Armies != material.inHeader():
		return nil, fmt.Errorf("it holds %s", h.material().FileName())
	}
	t := &table{layout: newLayout(material), file: file, checksum: h.Checksum, firstBlock: h.ModelEnds[1]}
	t.models = [2]model{readModel(file[headerBytes:h.ModelEnds[0]]), readModel(file[h.ModelEnds[0]:h.ModelEnds[1]])}
	t.outdated = h.Version < material.format() && (t.models[0].hasLongWin() || t.models[1].hasLongWin())
	blocks := 2 * t.blocksASide()
	t.index, t.sound = file[len(file)-blocks*indexEntryBytes:], make([]atomic.Uint64, blocks/64+1)
	return t, nil
}

// block finds a block in the file, and checks it on its first use.
func (t *table) block(number int) (start, end uint32, err error) {
	entry := t.index[number*indexEntryBytes:]
	start, end = t.firstBlock, binary.LittleEndian.Uint32(entry)
	if number > 0 {
		start = binary.LittleEndian.Uint32(t.index[(number-1)*indexEntryBytes:])
	}
	sound, bit := &t.sound[number/64], uint64(1)<<(number%64)
	if sound.Load()&bit == 0 {
		if start > end || int(end) > len(t.file) || blockChecksum(t.checksum, number, t.file[start:end]) != binary.LittleEndian.Uint32(entry[4:]) {
			return 0, 0, fmt.Errorf("block %d fails its checksum", number)
		}
		sound.Or(bit)
	}
	return start, end, nil
}

// checkAll tests the checksum of every block.
func (t *table) checkAll() (err error) {
	defer survive(debug.SetPanicOnFault(true), &err)
	for number := 0; number < 2*t.blocksASide() && err == nil; number++ {
		_, _, err = t.block(number)
	}
	if err == nil && t.outdated {
		return ErrOutdated
	}
	return err
}

// decode reads the stored positions of a row from the start of a half up to a square of the runner.
// It returns the last one's value, and stores them all if it is given a row.
func (t *table) decode(turn board.Color, at *placement, last board.Square, into *row) (_ value, err error) {
	defer survive(debug.SetPanicOnFault(true), &err)
	index, half := int(t.rowUnder(0, at)), int(last/32)
	start, end, err := t.block(int(turn)*t.blocksASide() + index/rowsInBlock)
	if err != nil {
		return noValue, err
	}
	// The survey stands here to fill the wait for the index to come from memory.
	found := t.survey(turn, at)
	code, length := t.file[start:], 0
	if start < end {
		var offset int
		offset, length = findCode(code, uint(index%rowsInBlock*len(halves)+half))
		code = code[offset:]
	}
	return t.models[turn&1].decode(code, length, found.stored&halves[half]&(last.Bit()<<1-1), found.contact, into), nil
}

// lookUp reads the value of a position of this material that its file stores.
func (t *table) lookUp(position *board.Position, swapped bool) (value, error) {
	at, turn := t.read(position, swapped)
	y := t.normalise(&at)
	v, err := t.decode(turn, &at, y.square(at[t.runner]), nil)
	if t.outdated && v.isLong() && !v.heldByRule() {
		return noValue, ErrOutdated
	}
	return v, err
}
