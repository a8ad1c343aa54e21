package db

import (
	"math"

	"lastpiece/board"
)

// Never is the lower bound of a position that is refuted.
const Never board.Plies = math.MaxInt16

// A Bound says that Winner has no win in fewer than AtLeast plies from a position, at Clock or above.
// Either side may be to move.
type Bound struct {
	Position board.Key
	Winner   board.Color
	Clock    board.Plies
	AtLeast  board.Plies
	// Derived marks a bound that follows from other bounds, and so falls if any is found wrong.
	Derived bool
}

// PutBound stores a bound, unless a higher one is stored for the same clock.
func (t BoundTables) PutBound(b Bound) {
	t.exec(`INSERT INTO bounds VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET at_least = excluded.at_least, derived = excluded.derived WHERE excluded.at_least > at_least`,
		packed(b.Position), b.Winner, b.Clock, b.AtLeast, b.Derived)
}

// BoundsAt lists the bounds of the positions, for both sides.
func (t BoundTables) BoundsAt(keys ...board.Key) (bounds []Bound) {
	if len(keys) > batchSizes[0] && !t.HasMoreRows("bounds", len(keys)/2) {
		return t.fewBoundsAt(keys)
	}
	var b Bound
	t.rowsAt("SELECT position, winner, clock, at_least, derived FROM %s bounds ON position = column1", keys,
		func() { bounds = append(bounds, b) }, keyColumn(&b.Position), &b.Winner, &b.Clock, &b.AtLeast, &b.Derived)
	return bounds
}

// fewBoundsAt reads the whole table, which costs less than asking for each position of a large proof.
func (t BoundTables) fewBoundsAt(keys []board.Key) (bounds []Bound) {
	all := map[board.Key][]Bound{}
	t.EachBound(func(b Bound) { all[b.Position] = append(all[b.Position], b) })
	for _, key := range keys {
		if found, ok := all[key]; ok {
			bounds = append(bounds, found...)
			delete(all, key)
		}
	}
	return bounds
}

// DeleteWrongBound removes a bound, and every derived one, since any of them may rest on it.
func (t BoundTables) DeleteWrongBound(b Bound) {
	t.exec("DELETE FROM bounds WHERE derived OR position = ? AND winner = ? AND clock = ?", packed(b.Position), b.Winner, b.Clock)
}

// DeleteDerivedBounds removes the bounds that were worked out from others, or from the other side's wins.
func (t BoundTables) DeleteDerivedBounds() { t.exec("DELETE FROM bounds WHERE derived") }

// EachBound calls found for every bound.
func (t BoundTables) EachBound(found func(Bound)) {
	var b Bound
	t.rows("SELECT position, winner, clock, at_least, derived FROM bounds", nil,
		func() { found(b) }, keyColumn(&b.Position), &b.Winner, &b.Clock, &b.AtLeast, &b.Derived)
}
