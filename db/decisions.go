package db

import (
	"crypto/rand"
	"strings"
	"time"

	"lastpiece/board"
)

// A DecisionID is unique across files.
type DecisionID string

// An Action is what a person decided.
type Action string

// The actions.
const (
	Approve  Action = "approve"
	Override Action = "override"
	MoreTime Action = "more-time"
	Skip     Action = "skip"
	Note     Action = "note"
	Undo     Action = "undo"
)

// A Decision is a person's word on a position. It is never changed or removed.
type Decision struct {
	ID     DecisionID
	Time   time.Time
	Author string
	Action Action
	// Solution is zero for a decision that holds in every solution.
	Solution SolutionID
	Line     board.Line
	Winner   board.Color
	// Move is what Approve and Override choose.
	Move board.Move
	// Plies is the length that Skip assumes.
	Plies board.Plies
	Text  string
	// Undoes is the decision that Undo takes back.
	Undoes DecisionID
	// Undone says that a later decision took this one back.
	Undone bool
}

// AddDecision stores a new decision, and returns it with its ID and time.
func (t *Tx) AddDecision(d Decision) Decision {
	d.ID, d.Time = DecisionID(strings.ToLower(rand.Text())), time.Time{}
	return t.PutDecision(d)
}

// PutDecision stores a decision under its own ID, which must be new. Without a time it is made now, and comes after
// all others on its position even if the clock has been set back.
func (t *Tx) PutDecision(d Decision) Decision {
	if d.Time.IsZero() {
		t.row("SELECT max(?, coalesce(max(time) + 1, 0)) FROM decisions WHERE position = ?",
			params{time.Now().UnixMilli(), endOf(d.Line)}, timeColumn(&d.Time))
	}
	t.exec("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", d.ID, d.Time.UnixMilli(), d.Author,
		d.Action, d.Solution, endOf(d.Line), d.Winner, lineText(d.Line), d.Move, d.Plies, d.Text, d.Undoes)
	t.Advance(Steered)
	return d
}

const (
	isUndone = "EXISTS (SELECT 1 FROM decisions AS later WHERE later.undoes = decisions.id)"
	// inForce takes a winner and a solution. A list after IN would be copied into a temporary index at each call.
	inForce = "winner = ? AND (solution = 0 OR solution = ?) AND action <> 'undo' AND NOT " + isUndone
	// inOrder goes by time, so that the order in which files are merged does not matter.
	inOrder = " ORDER BY time, sequence"
)

// Decisions lists them all, the oldest first.
func (t *Tx) Decisions() []Decision { return t.decisions("true") }

// DecisionsInForce lists those that hold in a solution, the oldest first.
func (t *Tx) DecisionsInForce(winner board.Color, solution SolutionID) []Decision {
	return t.decisions(inForce, winner, solution)
}

// DecisionsAt is DecisionsInForce for one position.
func (t *Tx) DecisionsAt(key board.Key, winner board.Color, solution SolutionID) []Decision {
	return t.decisions("position = ? AND "+inForce, packed(key), winner, solution)
}

func (t *Tx) decisions(condition string, values ...any) (decisions []Decision) {
	var d Decision
	t.rows("SELECT id, time, author, action, solution, line, winner, move, plies, text, undoes, "+isUndone+
		" FROM decisions WHERE "+condition+inOrder, values, func() { decisions = append(decisions, d) },
		&d.ID, timeColumn(&d.Time), &d.Author, &d.Action, &d.Solution, lineColumn(&d.Line), &d.Winner,
		&d.Move, &d.Plies, &d.Text, &d.Undoes, &d.Undone)
	return decisions
}

// Overrides gives the move of the latest override in force in each position of a solution.
func (t *Tx) Overrides(winner board.Color, solution SolutionID) map[board.Key]board.Move {
	overrides := map[board.Key]board.Move{}
	var key board.Key
	var move board.Move
	t.rows("SELECT position, move FROM decisions WHERE action = 'override' AND "+inForce+inOrder, params{winner, solution},
		func() { overrides[key] = move }, keyColumn(&key), &move)
	return overrides
}

// Decision finds one by its ID.
func (t *Tx) Decision(id DecisionID) (Decision, bool) {
	if found := t.decisions("id = ?", id); len(found) > 0 {
		return found[0], true
	}
	return Decision{}, false
}

// Skips lists those in force in any solution, the oldest first.
func (t *Tx) Skips() []Decision { return t.decisions("action = 'skip' AND NOT " + isUndone) }

// Steering is DecisionsInForce without the notes.
func (t *Tx) Steering(winner board.Color, solution SolutionID) []Decision {
	return t.decisions("action <> 'note' AND "+inForce, winner, solution)
}

// ChoicesAt lists the approvals, overrides and skips that hold in a position, the oldest first.
func (t *Tx) ChoicesAt(key board.Key, winner board.Color, solution SolutionID) []Decision {
	return t.decisions("position = ? AND +action NOT IN ('note', 'more-time') AND "+inForce, packed(key), winner, solution)
}
