package remote

import (
	"encoding/binary"
	"encoding/json"
	"errors"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// MaxFacts keeps a task to some 50 KB, since it comes back with each renewal of its lease.
const MaxFacts = 1000

// Facts are proven wins that the server holds, at which a worker's proof may stop.
type Facts map[board.Key]proof.Win

// ProvenWin implements enginepool.Facts.
func (f Facts) ProvenWin(position *board.Position) (proof.Win, bool) {
	win, known := f[position.Key()]
	return win, known && win.SafeAt(position.Clock())
}

// winBytes follow each position: the move, the plies and the DTZ.
const winBytes = 5

// MarshalJSON implements json.Marshaler.
func (f Facts) MarshalJSON() ([]byte, error) {
	entries := make([][]byte, 0, len(f))
	for key, win := range f {
		entry := binary.BigEndian.AppendUint16(key.AppendPacked(nil), uint16(win.Move))
		entries = append(entries, append(binary.BigEndian.AppendUint16(entry, uint16(win.Plies)), byte(win.DTZ)))
	}
	return json.Marshal(entries)
}

var errBadFact = errors.New("a fact of the task is garbled")

// UnmarshalJSON implements json.Unmarshaler.
func (f *Facts) UnmarshalJSON(data []byte) error {
	var entries [][]byte
	if err := json.Unmarshal(data, &entries); err != nil {
		return err
	}
	*f = make(Facts, len(entries))
	for _, entry := range entries {
		end := max(len(entry)-winBytes, 0)
		key, err := board.Unpack(entry[:end])
		if err != nil {
			return errBadFact
		}
		win := proof.Win{Move: board.Move(binary.BigEndian.Uint16(entry[end:])), Plies: board.Plies(binary.BigEndian.Uint16(entry[end+2:])), DTZ: board.Plies(entry[end+4])}
		if position := key.Position(); !position.IsLegal(win.Move) || win.Plies < 1 {
			return errBadFact
		}
		(*f)[key] = win
	}
	return nil
}
