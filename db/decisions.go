package db

import (
	"crypto/rand"
	"strings"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
)

// AddDecision stores a new decision, and returns it with its ID and time.
func (t DecisionTables) AddDecision(d record.Decision) record.Decision {
	d.ID, d.Time = record.DecisionID(strings.ToLower(rand.Text())), time.Time{}
	return t.PutDecision(d)
}

// PutDecision stores a decision under its own ID, which must be new. Without a time it is made now, and comes after
// all others on its position even if the clock has been set back.
func (t DecisionTables) PutDecision(d record.Decision) record.Decision {
	if d.Time.IsZero() {
		t.row("SELECT max(?, coalesce(max(time) + 1, 0)) FROM decisions WHERE position = ?",
			params{time.Now().UnixMilli(), endOf(d.Line)}, timeColumn(&d.Time))
	}
	t.exec("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", d.ID, d.Time.UnixMilli(), d.Author,
		d.Action, d.Solution, endOf(d.Line), d.Winner, lineText(d.Line), d.Move, d.Plies, d.Text, d.Undoes)
	t.Advance(Steered)
	clear(t.overrides)
	return d
}

const (
	isUndone = "EXISTS (SELECT 1 FROM decisions AS later WHERE later.undoes = decisions.id)"
	// inForce takes a winner and a solution. A list after IN would be copied into a temporary index at each call.
	inForce = "winner = ? AND (solution = 0 OR solution = ?) AND action <> 'undo' AND NOT " + isUndone
	// inOrder goes by time, so that the order in which files are merged does not matter.
	inOrder = " ORDER BY time, sequence"
)

// All lists them all, the oldest first.
func (t DecisionTables) All() []record.Decision { return t.decisions("true") }

// DecisionsInForce lists those that hold in a solution, the oldest first.
func (t DecisionTables) DecisionsInForce(winner board.Color, solution record.SolutionID) []record.Decision {
	return t.decisions(inForce, winner, solution)
}

// DecisionsAt is DecisionsInForce for one position.
func (t DecisionTables) DecisionsAt(key board.Key, winner board.Color, solution record.SolutionID) []record.Decision {
	return t.decisions("position = ? AND "+inForce, packed(key), winner, solution)
}

func (t DecisionTables) decisions(condition string, values ...any) (decisions []record.Decision) {
	var d record.Decision
	t.rows("SELECT id, time, author, action, solution, line, winner, move, plies, text, undoes, "+isUndone+
		" FROM decisions WHERE "+condition+inOrder, values, func() { decisions = append(decisions, d) },
		&d.ID, timeColumn(&d.Time), &d.Author, &d.Action, &d.Solution, lineColumn(&d.Line), &d.Winner,
		&d.Move, &d.Plies, &d.Text, &d.Undoes, &d.Undone)
	return decisions
}

type overridesKey struct {
	winner   board.Color
	solution record.SolutionID
}

// Overrides gives the move of the latest override in force in each position of a solution. The map is only lent.
func (t DecisionTables) Overrides(winner board.Color, solution record.SolutionID) map[board.Key]board.Move {
	overrides, read := t.overrides[overridesKey{winner, solution}]
	if read {
		return overrides
	}
	var key board.Key
	var move board.Move
	overrides = map[board.Key]board.Move{}
	t.rows("SELECT position, move FROM decisions WHERE action = 'override' AND "+inForce+inOrder, params{winner, solution},
		func() { overrides[key] = move }, keyColumn(&key), &move)
	if t.overrides == nil {
		t.overrides = map[overridesKey]map[board.Key]board.Move{}
	}
	t.overrides[overridesKey{winner, solution}] = overrides
	return overrides
}

// Decision finds one by its ID.
func (t DecisionTables) Decision(id record.DecisionID) (record.Decision, bool) {
	if found := t.decisions("id = ?", id); len(found) > 0 {
		return found[0], true
	}
	return record.Decision{}, false
}

// Skips lists those in force in any solution, the oldest first.
func (t DecisionTables) Skips() []record.Decision {
	return t.decisions("action = 'skip' AND NOT " + isUndone)
}

// Steering is DecisionsInForce without the notes and tries, which bind no search.
func (t DecisionTables) Steering(winner board.Color, solution record.SolutionID) []record.Decision {
	return t.decisions("action <> 'note' AND action <> 'try' AND "+inForce, winner, solution)
}

// ChoicesAt lists the approvals, overrides and skips that hold in a position, the oldest first.
func (t DecisionTables) ChoicesAt(key board.Key, winner board.Color, solution record.SolutionID) []record.Decision {
	return t.decisions("position = ? AND +action NOT IN ('note', 'more-time', 'try') AND "+inForce, packed(key), winner, solution)
}

// CountUndos is how many undos take a decision back. Two people may each have made one.
func (t DecisionTables) CountUndos(id record.DecisionID) (count int) {
	t.row("SELECT count(*) FROM decisions WHERE undoes = ?", params{id}, &count)
	return count
}

// PutImported notes the import that has brought a decision.
func (t DecisionTables) PutImported(decision record.DecisionID, id record.ImportID, file string) {
	t.exec("INSERT INTO imported VALUES (?, ?, ?)", decision, id, file)
}

// TakeImported lists the decisions of an import, or with a zero ID of the latest, and forgets that it brought them.
func (t DecisionTables) TakeImported(id record.ImportID) (file string, decisions []record.Decision) {
	t.row("SELECT import, file FROM imported WHERE ? IN (0, import) ORDER BY import DESC LIMIT 1", params{id}, &id, &file)
	decisions = t.decisions("id IN (SELECT decision FROM imported WHERE import = ?)", id)
	t.exec("DELETE FROM imported WHERE import = ?", id)
	return file, decisions
}
