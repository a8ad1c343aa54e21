package tablebase

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"lastpiece/board"
)

// Extension ends the name of every table's file.
const Extension = ".dtw"

const (
	// firstFormat is for the antichess tables of up to four pieces, in which the 50-move rule lengthens no win from clock 0.
	firstFormat = 1
	// ruleFormat has the same parts, and promises that every real win has its length under the rule.
	ruleFormat = 2
)

// ruleMayDelay reports whether a win from clock 0 can be longer under the 50-move rule than without it.
func (m Material) ruleMayDelay() bool { return m.IsLarge() || m.variant == board.Atomic }

func (m Material) format() uint32 {
	if m.ruleMayDelay() {
		return ruleFormat
	}
	return firstFormat
}

// variantShift is where the first army of a header has four bits to spare.
const variantShift = 28

func (m Material) inHeader() [2]army {
	return [2]army{m.armies[0] | army(m.variant)<<variantShift, m.armies[1]}
}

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

func (h *header) material() Material {
	return Material{[2]army{h.Armies[0] & (1<<variantShift - 1), h.Armies[1]}, board.Variant(h.Armies[0] >> variantShift)}
}

// checksumOf starts from the format, so that no table can pass for one of another.
func (h *header) checksumOf(file []byte) uint32 {
	return crc32.Update(h.Version-firstFormat, crc32.IEEETable, file[checksumEnd:h.ModelEnds[1]])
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
func encode(ctx context.Context, threads threadGroup, g *grid) ([]byte, error) {
	h := header{Magic: magic, Version: g.material.format(), Armies: g.material.inHeader()}
	file, chunks := make([]byte, headerBytes), make([][]storedRow, g.chunks())
	var coded []codedChunk
	for turn := range board.Color(2) {
		m, err := newModeller(ctx, threads, chunks, func(chunk int) {
			chunks[chunk] = chunks[chunk][:0]
			for index, at := range g.storedRowsOf(chunk) {
				chunks[chunk] = append(chunks[chunk], storedRow{g.survey(turn, at), g.row(turn, index), index})
			}
		})
		if err != nil {
			return nil, err
		}
		file = m.appendModel(file)
		h.ModelEnds[turn] = uint32(len(file))
		side := make([]codedChunk, len(chunks))
		err = threads.each(ctx, len(chunks), func(_, chunk int) error {
			first := chunk * blocksInChunk
			side[chunk] = m.code(chunks[chunk], first, min(first+blocksInChunk, g.blocksASide()))
			return nil
		})
		if err != nil {
			return nil, err
		}
		coded = append(coded, side...)
	}
	size := 2 * g.blocksASide() * indexEntryBytes
	for _, chunk := range coded {
		size += len(chunk.blocks)
	}
	file = slices.Grow(file, size)
	var blockEnds []int
	for _, chunk := range coded {
		for _, end := range chunk.ends {
			blockEnds = append(blockEnds, len(file)+end)
		}
		file = append(file, chunk.blocks...)
	}
	return seal(file, h, blockEnds), nil
}

const blocksInChunk = rowsInChunk / rowsInBlock

// A codedChunk is a run of blocks, and where each ends.
type codedChunk struct {
	blocks []byte
	ends   []int
}

// code writes the blocks from first up to end, which hold the rows.
func (m *modeller) code(rows []storedRow, first, end int) (coded codedChunk) {
	for block := first; block < end; block++ {
		count := 0
		for count < len(rows) && int(rows[count].index)/rowsInBlock == block {
			count++
		}
		coded.blocks, rows = m.appendRows(coded.blocks, rows[:count]), rows[count:]
		coded.ends = append(coded.ends, len(coded.blocks))
	}
	return coded
}

// appendRows writes the rows of one block.
func (m *modeller) appendRows(file []byte, rows []storedRow) []byte {
	var lengths [codesInBlock]uint8
	var events [64]event
	encoder, codes := rangeEncoder{code: make([]byte, 0, 128)}, make([]byte, 0, 1024)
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
	h.Checksum = h.checksumOf(file)
	binary.LittleEndian.PutUint32(file[checksumEnd-4:], h.Checksum)
	for number, end := range blockEnds {
		file = binary.LittleEndian.AppendUint32(file, uint32(end))
		file = binary.LittleEndian.AppendUint32(file, blockChecksum(h.Checksum, number, file[start:end]))
		start = end
	}
	return file
}
