package tablebase

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// Each half of a row has a range code of its own, so that a probe decodes ten values on average. A code is a fraction with
// its trailing zeros left out, and the likeliest symbol takes the lowest share, so a half without surprises takes no bytes.
const (
	shareBits = 15
	allShares = 1 << shareBits
	// wordBits leave the coder at a time, once its width has fewer than that.
	wordBits = 32
)

// A share is a symbol's part of allShares.
type share struct{ start, size uint16 }

type rangeEncoder struct {
	low, width uint64
	code       []byte
}

func (e *rangeEncoder) reset() { e.low, e.width, e.code = 0, math.MaxUint64, e.code[:0] }

func (e *rangeEncoder) encode(s share) {
	unit := e.width >> shareBits
	e.raise(unit * uint64(s.start))
	e.width = unit * uint64(s.size)
	if e.width < 1<<wordBits {
		e.code = binary.BigEndian.AppendUint32(e.code, uint32(e.low>>wordBits))
		e.low <<= wordBits
		e.width <<= wordBits
	}
}

func (e *rangeEncoder) raise(by uint64) {
	e.low += by
	for i, carry := len(e.code)-1, e.low < by; carry; i-- {
		e.code[i]++
		carry = e.code[i] == 0
	}
}

// finish returns the shortest code in the interval. It is valid until the next reset.
func (e *rangeEncoder) finish() []byte {
	for dropped := uint64(math.MaxUint64); ; dropped >>= 8 {
		if toRound := -e.low & dropped; toRound < e.width {
			e.raise(toRound)
			e.code = binary.BigEndian.AppendUint64(e.code, e.low)
			return bytes.TrimRight(e.code, "\x00")
		}
	}
}

// leadingWord reads the first eight bytes of a code that has length bytes left. The slice goes on past the code.
func leadingWord(code []byte, length int) uint64 {
	if length <= 0 {
		return 0
	}
	return binary.BigEndian.Uint64(code) &^ (math.MaxUint64 >> (8 * uint(length)))
}

// A block is 64 codes: the number of bits in the longest length, a word for each of those bits with that bit
// of every code's length, and then the codes. A block of empty codes is empty.
const codesInBlock = 64

func appendBlock(file []byte, lengths *[codesInBlock]uint8, codes []byte) []byte {
	if len(codes) == 0 {
		return file
	}
	var planes [8]uint64
	var all uint8
	for code, length := range lengths {
		all |= length
		for ; length != 0; length &= length - 1 {
			planes[bits.TrailingZeros8(length)] |= 1 << code
		}
	}
	file = append(file, byte(bits.Len8(all)))
	for _, plane := range planes[:bits.Len8(all)] {
		file = binary.LittleEndian.AppendUint64(file, plane)
	}
	return append(file, codes...)
}

// findCode locates a code in a block that is not empty.
func findCode(block []byte, code uint) (start, length int) {
	planes := int(block[0])
	start = 1 + 8*planes
	for bit := range planes {
		plane := binary.LittleEndian.Uint64(block[1+8*bit:])
		start += bits.OnesCount64(plane&(1<<code-1)) << bit
		length |= int(plane>>code&1) << bit
	}
	return start, length
}
