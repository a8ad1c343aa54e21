package board

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// A Key is a position exactly, without its clock and move number. It is comparable, so it can key a map.
type Key struct {
	// planes hold the three bits of each square's Role, and then Black's squares.
	planes [4]Bitboard
	state  keyState
}

// keyState is the side to move (bit 0), the variant (bit 1), the castling rights (bits 2-5),
// and the en passant file plus one (bits 6-9).
type keyState uint16

// Key identifies the position.
func (p *Position) Key() Key {
	r := &p.byRole
	return Key{[4]Bitboard{r[Pawn] | r[Bishop] | r[Queen], r[Knight] | r[Bishop] | r[King], r[Rook] | r[Queen] | r[King], p.byColor[Black]}, p.keyState()}
}

func (p *Position) keyState() keyState {
	state := keyState(p.turn) | keyState(p.variant)<<1 | keyState(p.castling)<<2
	if p.enPassant != NoSquare {
		state |= keyState(p.enPassant.File()+1) << 6
	}
	return state
}

// Position is the position that the key stands for, at clock 0 and move 1.
func (k Key) Position() Position {
	one, two, four := k.planes[0], k.planes[1], k.planes[2]
	occupied := one | two | four
	p := Position{
		byRole:  [7]Bitboard{occupied, one &^ two &^ four, two &^ one &^ four, one & two, four &^ one &^ two, one & four, two & four},
		byColor: [2]Bitboard{occupied &^ k.planes[3], k.planes[3]},
		turn:    Color(k.state & 1), variant: Variant(k.state >> 1 & 1), castling: Castling(k.state >> 2 & 15),
		enPassant: NoSquare, number: 1,
	}
	if file := File(k.state >> 6 & 15); file != 0 {
		p.enPassant = SquareAt(file-1, 5-3*Rank(p.turn))
	}
	return p
}

// A Hash is a 64-bit digest of a Key. Two positions can share one, so nothing stored or trusted may rest on it.
type Hash uint64

// Hash digests the position without its clock and move number.
func (p *Position) Hash() Hash {
	// Wide multiplications of whole bitboards cost less than keeping a Zobrist sum up to date in every move.
	r := &p.byRole
	one, two, four := r[Pawn]|r[Bishop]|r[Queen], r[Knight]|r[Bishop]|r[King], r[Rook]|r[Queen]|r[King]
	first := fold(uint64(one)^0x9e3779b97f4a7c15, uint64(two)^0xd6e8feb86659fd93)
	second := fold(uint64(four)^0xbf58476d1ce4e5b9, uint64(p.byColor[Black])^0x94d049bb133111eb)
	return Hash(fold(first^0xc2b2ae3d27d4eb4f, second^uint64(p.keyState())))
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

const (
	packedHeader = 10
	// MaxPackedSize is the size of the longest packed key.
	MaxPackedSize = packedHeader + MaxPiecesASide
)

// AppendPacked appends the key as users' files store it: the occupied squares (8 bytes) and the state (2 bytes),
// both big-endian, then half a byte a piece from a1 up, high half first: its Role, plus 8 for Black.
func (k Key) AppendPacked(packed []byte) []byte {
	occupied := k.planes[0] | k.planes[1] | k.planes[2]
	packed = binary.BigEndian.AppendUint64(packed, uint64(occupied))
	packed = binary.BigEndian.AppendUint16(packed, uint16(k.state))
	nibble := func(s Square) byte {
		return byte(k.planes[0]>>s&1 | k.planes[1]>>s&1<<1 | k.planes[2]>>s&1<<2 | k.planes[3]>>s&1<<3)
	}
	// A missing last piece is NoSquare, whose nibble is zero.
	for b := occupied; b != 0; b = b.Rest().Rest() {
		packed = append(packed, nibble(b.First())<<4|nibble(b.Rest().First()))
	}
	return packed
}

// ErrBadKey is returned by Unpack for bytes that AppendPacked cannot have written.
var ErrBadKey = errors.New("damaged position key")

// Unpack reads what AppendPacked wrote.
func Unpack(packed []byte) (Key, error) {
	if len(packed) < packedHeader {
		return Key{}, ErrBadKey
	}
	occupied := Bitboard(binary.BigEndian.Uint64(packed))
	k := Key{state: keyState(binary.BigEndian.Uint16(packed[8:]))}
	pieces := packed[packedHeader:]
	if len(pieces) != (occupied.Count()+1)/2 || occupied.Count()%2 == 1 && pieces[len(pieces)-1]&15 != 0 {
		return Key{}, ErrBadKey
	}
	for i, b := 0, occupied; b != 0; i, b = i+1, b.Rest() {
		nibble := Bitboard(pieces[i/2] >> (4 - i%2*4))
		if role := Role(nibble & 7); role == NoRole || role > King {
			return Key{}, ErrBadKey
		}
		for plane := range k.planes {
			k.planes[plane] |= nibble >> plane & 1 << b.First()
		}
	}
	p := k.Position()
	if settle(&p) != nil || p.Key() != k {
		return Key{}, ErrBadKey
	}
	return k, nil
}

func KeysOf(positions []Position) []Key {
	keys := make([]Key, len(positions))
	for i := range positions {
		keys[i] = positions[i].Key()
	}
	return keys
}
