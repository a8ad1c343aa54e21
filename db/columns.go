package db

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"lastpiece/board"
)

// ErrDamaged marks a stored value that no release can have written.
var ErrDamaged = errors.New("the file is damaged")

// A column reads a stored value of one type into a Go value.
type column[Stored any] func(Stored) error

// Scan implements sql.Scanner.
func (read column[Stored]) Scan(value any) error {
	stored, ok := value.(Stored)
	if !ok {
		return fmt.Errorf("%w: found a %T", ErrDamaged, value)
	}
	return damaged(read(stored))
}

// damaged marks a failure to read a stored value, if there was one.
func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

func packed(key board.Key) []byte { return key.AppendPacked(make([]byte, 0, board.MaxPackedSize)) }

func keyColumn(key *board.Key) sql.Scanner {
	return column[[]byte](func(stored []byte) (err error) {
		*key, err = board.Unpack(stored)
		return err
	})
}

// endOf is the packed key of the position that a line leads to.
func endOf(line board.Line) []byte {
	end := line.End()
	return packed(end.Key())
}

func lineText(line board.Line) string {
	return line.Start.Variant().String() + "|" + line.Start.FEN() + "|" + line.UCI()
}

func lineColumn(line *board.Line) sql.Scanner {
	return column[string](func(stored string) error {
		name, rest, _ := strings.Cut(stored, "|")
		fen, moves, _ := strings.Cut(rest, "|")
		variant, err := board.ParseVariant(name)
		if err != nil {
			return err
		}
		start, err := board.ParseFEN(variant, fen)
		if err != nil {
			return err
		}
		// ParseLine would take ten times as long, for spellings that are never stored.
		*line = board.Line{Start: start}
		for word := range strings.FieldsSeq(moves) {
			move, _ := board.ParseUCI(word)
			if len(line.Moves) == board.MaxLinePlies || start.Outcome() != board.Ongoing || !start.IsLegal(move) {
				return fmt.Errorf("%.8q is %w at ply %d of a line", word, board.ErrIllegalMove, len(line.Moves)+1)
			}
			line.Moves = append(line.Moves, move)
			start.Play(move)
		}
		return nil
	})
}

func timeColumn(moment *time.Time) sql.Scanner {
	return column[int64](func(stored int64) error {
		*moment = time.UnixMilli(stored)
		return nil
	})
}

func jsonColumn[T any](value *T) sql.Scanner {
	return column[string](func(stored string) error {
		// Unmarshal would reuse the slices of the row before.
		*value = *new(T)
		return json.Unmarshal([]byte(stored), value)
	})
}

// asJSON stores a value as JSON text.
type asJSON struct{ value any }

// Value implements driver.Valuer.
func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}
