package nnue

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"unsafe"

	"lastpiece/board"
)

// A header starts a net, in memory and in its file.
type header struct {
	magic   [8]byte
	version uint32
	// checksum is the CRC-32 of all that follows it.
	checksum uint32
	variant  uint32
	shape    shape
	_        [24]byte // keeps the weights on cache lines
}

type shape struct{ wide, narrow, positionRows, moveRows, outputs uint32 }

const formatVersion = 1

var (
	magic    = [8]byte([]byte("LPNET\r\n\x1a"))
	ourShape = shape{Wide, Narrow, uint32(positionRows), uint32(moveRows), uint32(Outputs)}

	//go:embed antichess.net
	antichessNet []byte
	//go:embed atomic.net
	atomicNet []byte

	builtIn = [...]*[]byte{board.Antichess: &antichessNet, board.Atomic: &atomicNet}
)

// BuiltIn is the variant's net that ships with the program. It is used where it lies, since copying and checking it
// would take longer than a small proof. A test reads it as any other file.
func BuiltIn(variant board.Variant) *Net {
	return (*Net)(unsafe.Pointer(unsafe.SliceData(*builtIn[variant])))
}

// Variant is the game that the net has learned.
func (n *Net) Variant() board.Variant { return board.Variant(n.header.variant) }

// Bytes is the net's memory, which is also its file. Every supported processor is little-endian.
func (n *Net) Bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(n)), unsafe.Sizeof(*n)) }

func (n *Net) checksum() uint32 {
	return crc32.ChecksumIEEE(n.Bytes()[unsafe.Offsetof(n.header.variant):])
}

// seal fills in the header, once the weights are final.
func (n *Net) seal(variant board.Variant) {
	n.header = header{magic: magic, version: formatVersion, variant: uint32(variant), shape: ourShape}
	n.header.checksum = n.checksum()
}

// Load reads a net's file.
func Load(path string) (*Net, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	net, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return net, nil
}

// Read refuses anything but a whole net of this program's version and shape.
func Read(r io.Reader) (*Net, error) {
	n := new(Net)
	size, err := io.ReadFull(r, n.Bytes())
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	extra, _ := r.Read(make([]byte, 1))
	switch h := &n.header; {
	case !bytes.HasPrefix(h.magic[:], magic[:5]):
		return nil, errors.New("this is not a Lastpiece net; train makes one")
	case size < int(unsafe.Sizeof(*h)):
		return nil, errors.New("the net is damaged: it is cut short")
	case h.magic != magic:
		return nil, errors.New("the net is damaged: it was copied as text")
	case h.version != formatVersion:
		return nil, fmt.Errorf("the net has format %d, and this Lastpiece reads format %d", h.version, formatVersion)
	case h.shape != ourShape:
		return nil, fmt.Errorf("the net has the shape %v, and this Lastpiece needs %v", h.shape, ourShape)
	case size < len(n.Bytes()):
		return nil, errors.New("the net is damaged: it is cut short")
	case extra > 0 || h.checksum != n.checksum() || h.variant > uint32(board.Atomic):
		return nil, errors.New("the net is damaged: its checksum does not match")
	}
	return n, nil
}

// Suits reports an error if the net is for another game. A nil net stands for the built-in ones.
func (n *Net) Suits(variant board.Variant) error {
	if n != nil && n.Variant() != variant {
		return fmt.Errorf("the net is for %s, not %s", n.Variant(), variant)
	}
	return nil
}
