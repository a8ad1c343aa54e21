package tablebase

import (
	"encoding/binary"
	"hash/crc32"

	"lastpiece/board"
)

// Extension ends the name of every table's file.
const Extension = ".dtw"

const formatVersion = 1

var magic = [8]byte{'L', 'P', 'D', 'T', 'W', '\r', '\n', 0x1a}

// A file is a header, a model for each side to move, the blocks of both, and an index of the blocks.
// Its numbers are little-endian.
type header struct {
	Magic   [8]byte
	Version uint32
	// Checksum covers the rest of the header and both models.
	Checksum  uint32
	Armies    [2]army
	ModelEnds [2]uint32
	FileSize  uint32
}

const (
	headerBytes = 36
	checksumEnd = 16
	// An entry of the index holds where a block ends, and its checksum.
	indexEntryBytes = 8
)

// blockChecksum starts from the header's checksum and the block's number, so that a sound block in the wrong place fails.
func blockChecksum(ofHeader uint32, number int, block []byte) uint32 {
	return crc32.Update(ofHeader+uint32(number), crc32.IEEETable, block)
}

var halves = [...]board.Bitboard{0x00000000ffffffff, 0xffffffff00000000}

const rowsInBlock = codesInBlock / 2

func (l *layout) blocksASide() int { return int(l.rows()+rowsInBlock-1) / rowsInBlock }

// A storedRow is a row on its way into a file.
type storedRow struct {
	survey
	values *row
	index  rowIndex
}

// encode is the file of a solved grid.
func encode(g *grid) []byte {
	h := header{Magic: magic, Version: formatVersion, Armies: g.material.armies}
	file := make([]byte, headerBytes)
	var rows [2][]storedRow
	for turn := range rows {
		rows[turn] = make([]storedRow, 0, g.rows())
	}
	for index, at := range g.storedRows() {
		for turn := range board.Color(2) {
			rows[turn] = append(rows[turn], storedRow{g.survey(turn, at), g.row(turn, index), index})
		}
	}
	var modellers [2]*modeller
	for turn := range rows {
		modellers[turn] = newModeller(rows[turn])
		file = modellers[turn].appendModel(file)
		h.ModelEnds[turn] = uint32(len(file))
	}
	var blockEnds []int
	for turn, left := range rows {
		for block := range g.blocksASide() {
			count := 0
			for count < len(left) && int(left[count].index)/rowsInBlock == block {
				count++
			}
			file, left = modellers[turn].appendRows(file, left[:count]), left[count:]
			blockEnds = append(blockEnds, len(file))
		}
	}
	return seal(file, h, blockEnds)
}

// appendRows writes the rows of one block.
func (m *modeller) appendRows(file []byte, rows []storedRow) []byte {
	var lengths [codesInBlock]uint8
	var events [64]event
	var encoder rangeEncoder
	var codes []byte
	for _, r := range rows {
		for half, squares := range halves {
			encoder.reset()
			for _, e := range m.events(r, squares, &events) {
				encoder.encode(m.shares[e])
			}
			code := encoder.finish()
			lengths[int(r.index%rowsInBlock)*len(halves)+half] = uint8(len(code))
			codes = append(codes, code...)
		}
	}
	return appendBlock(file, &lengths, codes)
}

// seal fills the header in and adds the index.
func seal(file []byte, h header, blockEnds []int) []byte {
	h.FileSize = uint32(len(file) + len(blockEnds)*indexEntryBytes)
	if _, err := binary.Encode(file, binary.LittleEndian, h); err != nil {
		panic(err)
	}
	start := int(h.ModelEnds[1])
	h.Checksum = crc32.ChecksumIEEE(file[checksumEnd:start])
	binary.LittleEndian.PutUint32(file[checksumEnd-4:], h.Checksum)
	for number, end := range blockEnds {
		file = binary.LittleEndian.AppendUint32(file, uint32(end))
		file = binary.LittleEndian.AppendUint32(file, blockChecksum(h.Checksum, number, file[start:end]))
		start = end
	}
	return file
}
