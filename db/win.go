package db

import (
	"encoding/binary"
	"fmt"

	"lastpiece/board"
	"lastpiece/board/proof"
)

const winSize = 7

func encodeWins(wins []proof.Win) []byte {
	stored := make([]byte, 0, winSize*len(wins))
	for _, w := range wins {
		stored = binary.BigEndian.AppendUint16(stored, uint16(w.Move))
		stored = binary.BigEndian.AppendUint16(stored, uint16(w.Plies))
		stored = append(stored, byte(w.DTZ), byte(w.ShortestDTZ), byte(w.Trust)|byte(w.Gate)<<2|byte(w.Basis)<<5)
	}
	return stored
}

func decodeWins(stored []byte) ([]proof.Win, error) {
	if len(stored) == 0 || len(stored)%winSize != 0 {
		return nil, fmt.Errorf("wins of %d bytes", len(stored))
	}
	wins := make([]proof.Win, len(stored)/winSize)
	for i := range wins {
		b := stored[i*winSize:]
		w := proof.Win{
			Move: board.Move(binary.BigEndian.Uint16(b)), Plies: board.Plies(binary.BigEndian.Uint16(b[2:])),
			DTZ: board.Plies(b[4]), ShortestDTZ: board.Plies(b[5]),
			Trust: proof.Trust(b[6] & 3), Gate: proof.Gate(b[6] >> 2 & 7), Basis: proof.Basis(b[6] >> 5),
		}
		if w.Trust == 0 || w.Gate > proof.MinimaxGate || w.DTZ < 1 || w.DTZ > min(w.Plies, board.ClockLimit) {
			return nil, fmt.Errorf("an impossible win, %x", b[:winSize])
		}
		wins[i] = w
	}
	return wins, nil
}
