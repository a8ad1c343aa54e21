package db

import (
	"lastpiece/board"
	"lastpiece/db/record"
)

// Pin is the move that a solution has chosen in a position for the sake of its size, or NoMove.
// A person's overrides are decisions, and are not kept here.
func (t SolutionTables) Pin(solution record.SolutionID, key board.Key) (move board.Move) {
	t.row("SELECT move FROM pins WHERE solution = ? AND position = ?", params{solution, packed(key)}, &move)
	return move
}

// HasPins reports whether a solution has any pin.
func (t SolutionTables) HasPins(solution record.SolutionID) bool {
	return t.exists("SELECT 1 FROM pins WHERE solution = ?", solution)
}

// ReplacePins gives a solution these pins and no others.
func (t SolutionTables) ReplacePins(solution record.SolutionID, pins map[board.Key]board.Move) {
	t.exec("DELETE FROM pins WHERE solution = ?", solution)
	rows := make([]params, 0, len(pins))
	for key, move := range pins {
		rows = append(rows, params{packed(key), int64(solution), int64(move)})
	}
	t.insert("INSERT INTO pins (position, solution, move) VALUES %s", rows)
	t.Advance(Pinned)
}

// AddPin gives a solution one more pin.
func (t SolutionTables) AddPin(solution record.SolutionID, key board.Key, move board.Move) {
	t.exec("INSERT OR REPLACE INTO pins VALUES (?, ?, ?)", solution, packed(key), move)
	t.Advance(Pinned)
}
