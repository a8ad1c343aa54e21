package remote

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// A Task is one search of the position at the end of Line.
type Task struct {
	Line   board.Line  `json:"-"`
	Winner board.Color `json:"winner"`
	// Engine asks for an engine's analysis, and not for a proof.
	Engine bool `json:"engine,omitempty"`
	// Budget is the effort to spend. A machine too slow for it stops when Time is up.
	Budget proof.Nodes   `json:"budget"`
	Time   time.Duration `json:"time"`

	// Within, Moves, Exhaustive and Known are those of an enginepool.Question.
	Within     board.Plies  `json:"within,omitempty"`
	Known      Facts        `json:"known,omitempty"`
	Moves      []board.Move `json:"moves,omitempty"`
	Exhaustive bool         `json:"exhaustive,omitempty"`
	// TablePieces is the most pieces at which a proof may stop at a table win, because the server has those tables.
	TablePieces int `json:"table_pieces,omitempty"`

	// Step deepens an engine's search, and Without lists the moves that it leaves out.
	Step    int          `json:"step,omitempty"`
	Without []board.Move `json:"without,omitempty"`
}

// taskFields is a Task without its methods.
type taskFields Task

type taskJSON struct {
	taskFields
	Variant string `json:"variant"`
	FEN     string `json:"fen"`
	Played  string `json:"played"`
}

// MarshalJSON implements json.Marshaler.
func (t Task) MarshalJSON() ([]byte, error) {
	return json.Marshal(taskJSON{taskFields(t), t.Line.Start.Variant().String(), t.Line.Start.FEN(), t.Line.UCI()})
}

// UnmarshalJSON implements json.Unmarshaler. It takes only legal lines and moves.
func (t *Task) UnmarshalJSON(data []byte) error {
	var read taskJSON
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	variant, err := board.ParseVariant(read.Variant)
	if err != nil {
		return err
	}
	start, err := board.ParseFEN(variant, read.FEN)
	if err != nil {
		return err
	}
	if read.Line, err = board.ParseLine(start, read.Played); err != nil {
		return err
	}
	end := read.Line.End()
	isIllegal := func(move board.Move) bool { return !end.IsLegal(move) }
	if read.Winner > board.Black || read.Step < 0 || read.Within < 0 || slices.ContainsFunc(slices.Concat(read.Moves, read.Without), isIllegal) {
		return errors.New("the task does not fit its position")
	}
	*t = Task(read.taskFields)
	return nil
}
