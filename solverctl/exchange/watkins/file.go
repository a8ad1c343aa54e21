package watkins

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/edsrzf/mmap-go"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/internal/spill"
)

// The sizes of a file's parts, in bytes.
const (
	headerBytes    = 6
	moveBytes      = 2
	recordBytes    = 6
	sizeEntryBytes = 8
)

// maxSizeEntries is 16 times what the other readers have room for.
const maxSizeEntries = 1 << 24

// A File is an open proof. It is safe for concurrent use, up to Close.
type File struct {
	prolog       board.Line
	rootPosition board.Position
	winner       board.Color
	// onProlog gives the number of moves that lead to each position of the prolog, the root included.
	onProlog map[board.Key]int
	// built, unless nil, holds records that were laid out from a strategy. Their lines may not end on a table's word.
	built *spill.Flat

	header
	// data is the whole file.
	data    []byte
	release func() error

	sizes struct {
		sync.Mutex
		// known is nil until a size is asked for.
		known map[Record]Subtree
	}
}

// HasName reports whether a file is named as a proof is: .done, .proof or .rev, perhaps with .bz2 after it.
// The format has no mark of its own.
func HasName(path string) bool {
	return slices.Contains([]string{".done", ".proof", ".rev"}, filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".bz2")))
}

// Begins judges a file of any name by its size and its first bytes, which must take in the prolog. It takes every bzip2
// file for a proof.
func Begins(head []byte, size int64) bool {
	if len(head) < headerBytes {
		return false
	} else if isBzip2(bytes.NewReader(head)) {
		return true
	}
	h, err := parseHeader(head)
	if err != nil || h.fits(size) != nil || h.offset(1) > int64(len(head)) {
		return false
	}
	_, err = parseProlog(head[headerBytes:h.offset(1)])
	return err == nil
}

// Open maps a file, and reads only its header and prolog. A bzip2 file is first unpacked into a temporary file, which
// Close removes. The error does not name the file.
func Open(ctx context.Context, path string) (*File, error) {
	// Opening a pipe would wait for a writer.
	found, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	} else if !found.Mode().IsRegular() {
		return nil, errors.New("not a plain file")
	}
	file, err := db.OpenFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if !isBzip2(file) {
		return mapFile(file, found.Size(), file.Close)
	}
	defer func() { _ = file.Close() }()
	return openBzip2(ctx, file, found.Size())
}

// mapFile calls done when the file is no longer needed, which on an error is at once.
func mapFile(file *os.File, size int64, done func() error) (*File, error) {
	if size < headerBytes {
		return nil, errors.Join(cutShort(size, headerBytes), done())
	}
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, errors.Join(err, done())
	}
	release := sync.OnceValue(func() error { return errors.Join(mapped.Unmap(), done()) })
	f, err := Parse(mapped)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	f.release = release
	return f, nil
}

// Parse is Open for bytes in memory, which it keeps.
func Parse(data []byte) (_ *File, err error) {
	defer survive(catchFaults(), &err)
	if len(data) < headerBytes {
		return nil, cutShort(int64(len(data)), headerBytes)
	}
	h, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	if err := h.fits(int64(len(data))); err != nil {
		return nil, err
	}
	prolog, err := parseProlog(data[headerBytes:h.offset(1)])
	if err != nil {
		return nil, err
	}
	return newFile(data, h, prolog, winnerAfter(prolog)), nil
}

func newFile(data []byte, h header, prolog board.Line, winner board.Color) *File {
	f := &File{prolog: prolog, winner: winner, header: h, data: data, onProlog: map[board.Key]int{}}
	position := prolog.Start
	for i, move := range prolog.Moves {
		f.onProlog[position.Key()] = i
		position.Play(move)
	}
	f.rootPosition, f.onProlog[position.Key()] = position, len(prolog.Moves)
	return f
}

// Close releases the file. Calls in progress must have returned.
func (f *File) Close() error {
	if f.release == nil {
		return nil
	}
	return f.release()
}

// shedInterval records are a few megabytes.
const shedInterval = 16 * checkInterval

// shedAfter keeps a walk that has reached so many built records from holding them all in memory.
func (f *File) shedAfter(walked Size) {
	if walked%shedInterval == 0 && walked > 0 && f.built != nil {
		f.built.Shed()
	}
}

// Prolog is the moves that lead to the root. The caller must not change them.
func (f *File) Prolog() board.Line { return f.prolog }

// Winner is the side that made the prolog's last move, or White if there is no prolog. The file does not say.
func (f *File) Winner() board.Color { return f.winner }

// Records counts the file's records, the root and transpositions included.
func (f *File) Records() Size { return Size(f.records) }

func winnerAfter(prolog board.Line) board.Color {
	if len(prolog.Moves) > 0 && len(prolog.Moves)%2 == 0 {
		return board.Black
	}
	return board.White
}

// A header is what a file's first six bytes say.
type header struct {
	records     Record
	prologPlies int
}

func parseHeader(data []byte) (header, error) {
	root := link(binary.LittleEndian.Uint32(data))
	h := header{root.index(), int(binary.LittleEndian.Uint16(data[4:]))}
	switch {
	case root&transposes != 0:
		return h, damagedAt(3, "the header marks the root as a transposition")
	case h.records == 0:
		return h, damagedAt(0, "the header counts no records")
	case root&continues != 0 && h.records == 1:
		return h, damagedAt(0, "the header gives the root children, but counts no records for them")
	case root&continues == 0 && h.records > 1:
		return h, damagedAt(0, "the header counts %d records, but gives the root no children", h.records)
	case h.prologPlies > board.MaxLinePlies:
		return h, damagedAt(4, "a prolog of %d plies is over the limit of %d", h.prologPlies, board.MaxLinePlies)
	}
	return h, nil
}

// offset is where a record other than the root begins. That of the record after the last is the size table's.
func (h header) offset(record Record) int64 {
	return moveBytes*int64(h.prologPlies) + recordBytes*int64(record)
}

// fits holds the length of a file to its header.
func (h header) fits(size int64) error {
	end := h.offset(h.records)
	switch table := size - end; {
	case table < 0:
		return cutShort(size, end)
	case table > h.mostTableBytes():
		return damagedAt(end, "what follows the records is too long for a size table")
	case table%sizeEntryBytes != 0:
		return damagedAt(size, "the file ends inside an entry of the size table")
	}
	return nil
}

func (h header) mostTableBytes() int64 { return sizeEntryBytes * min(int64(h.records), maxSizeEntries) }

func cutShort(size, needed int64) error {
	return damagedAt(size, "the file is cut short: it needs %d bytes", needed)
}

func parseProlog(data []byte) (board.Line, error) {
	position := board.Start(board.Antichess)
	prolog := board.Line{Start: position}
	for i := 0; i < len(data); i += moveBytes {
		code := moveCode(binary.LittleEndian.Uint16(data[i:]))
		move, _, valid := code.decode()
		switch {
		case code.isPass():
			return prolog, fmt.Errorf("byte %d: the prolog has a side pass its turn, which no game allows", headerBytes+i)
		case !valid:
			return prolog, damagedAt(int64(headerBytes+i), "%#04x in the prolog is not a move", uint16(code))
		case !position.IsLegal(move):
			return prolog, damagedAt(int64(headerBytes+i), "%s in the prolog is not legal in antichess (%s)", move, position.FEN())
		case position.Outcome() == board.Draw:
			return prolog, fmt.Errorf("byte %d: the prolog goes on after the game is drawn (%s)", headerBytes+i, position.FEN())
		}
		prolog.Moves = append(prolog.Moves, move)
		position.Play(move)
	}
	return prolog, nil
}
