package db

import (
	"cmp"
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
)

// Work is where the search of an open position stands. It only orders the work: no result rests on it.
type Work struct {
	// Line leads to the position from the start of the solution that opened it.
	Line     board.Line
	Winner   board.Color
	Solution record.SolutionID
	// Exhausted says that a search within a length has run out of lines.
	Exhausted bool
	// Move is the winner's move whose defences are being worked on, or NoMove.
	Move board.Move
	Progress
}

// Progress is the part of Work that is stored as JSON, so that a later release can add to it.
type Progress struct {
	// Effort is what has been spent on the position and below it, and Own what has been spent on the position alone.
	Effort proof.Nodes `json:"effort"`
	Own    proof.Nodes `json:"own"`
	// Advanced is the Effort at the last progress.
	Advanced proof.Nodes `json:"advanced,omitempty"`
	// Left estimates the nodes that are still needed.
	Left proof.Nodes `json:"left,omitempty"`
	// Stalled is the effort that has gone into a guide's move long after its last progress, each part divided by the
	// square of its distance from the position.
	Stalled proof.Nodes `json:"stalled,omitempty"`
	// Retries counts how often the position has eaten its budget.
	Retries int `json:"retries,omitempty"`
	// Split says that the position has been given over to its moves.
	Split   bool     `json:"split,omitempty"`
	Options []Option `json:"options,omitempty"`

	Guidance Guidance `json:"guidance,omitzero"`
}

// Guidance is a guide's move, and how it fared against the engine's.
type Guidance struct {
	Move board.Move `json:"move"`
	// Rival is the engine's move, once the two have been weighed. Overruled says that it won, and Why on what grounds.
	Rival     board.Move `json:"rival,omitempty"`
	Overruled bool       `json:"overruled,omitempty"`
	Why       string     `json:"why,omitempty"`
}

// Favours reports whether a move is the guide's, and has not lost to the engine's.
func (g Guidance) Favours(move board.Move) bool {
	return move != board.NoMove && move == g.Move && !g.Overruled
}

// An Option is a move of either side with what the work has shown of it.
type Option struct {
	Move board.Move `json:"move"`
	// Effort has been spent on the position after the move and below it, and Inherited by searches from above.
	Effort    proof.Nodes `json:"effort,omitempty"`
	Inherited proof.Nodes `json:"inherited,omitempty"`
	Rating
	// Penalty is the factor by which the move counts as dearer among its rivals. It follows from the net's Prior, and
	// from the Outlook of all that work.
	Penalty proof.Number  `json:"penalty,omitempty"`
	Prior   proof.Number  `json:"prior,omitempty"`
	Outlook proof.Outlook `json:"outlook,omitempty"`
	// Closed marks a defence that needs no more work.
	Closed bool `json:"closed,omitempty"`
	// Advised marks the engine's choice.
	Advised bool `json:"advised,omitempty"`
	// Grace is the Effort up to which the move of an imported proof is kept without a look at the others.
	Grace proof.Nodes `json:"grace,omitempty"`
}

// Spent is all the work that the move has had.
func (o Option) Spent() proof.Nodes { return o.Effort + o.Inherited }

// ByPromise orders the winner's moves: those that the prover has won, the open ones with the most work, and the rest.
func ByPromise(a, b Option) int {
	promise := func(o Option) proof.Nodes {
		switch {
		case o.Disproof == 0:
			return 0
		case o.Proof == 0:
			return math.MaxInt64
		}
		return 1 + o.Spent()
	}
	return cmp.Compare(promise(b), promise(a))
}

// A Rating is what the search expects behind a move.
type Rating struct {
	Proof    proof.Number `json:"pn,omitempty"`
	Disproof proof.Number `json:"dn,omitempty"`
	// Estimate is of the nodes that a proof still needs, and Plies of its length with the move.
	Estimate proof.Nodes `json:"estimate,omitempty"`
	Plies    board.Plies `json:"plies,omitempty"`
}

// IsRated is false for a move that no search has looked at.
func (r Rating) IsRated() bool { return r.Proof > 0 || r.Disproof > 0 }

// HasOption reports whether there is a record of a move.
func (p *Progress) HasOption(move board.Move) bool {
	return slices.ContainsFunc(p.Options, func(o Option) bool { return o.Move == move })
}

// Option is the record of one move, which it starts if need be. It is valid until the next call.
func (p *Progress) Option(move board.Move) *Option {
	for i := range p.Options {
		if p.Options[i].Move == move {
			return &p.Options[i]
		}
	}
	p.Options = append(p.Options, Option{Move: move})
	return &p.Options[len(p.Options)-1]
}

// InGrace reports whether the move is still within its Grace.
func (o Option) InGrace() bool { return o.Effort < o.Grace }

// PutWork stores the work on a position in place of what was there.
func (t SearchTables) PutWork(w Work) {
	t.exec("INSERT OR REPLACE INTO work VALUES (?, ?, ?, ?, ?, ?)",
		endOf(w.Line), w.Winner, w.Solution, lineText(w.Line), w.Move, asJSON{w.Progress})
}

// Work finds the work on a position.
func (t SearchTables) Work(key board.Key, winner board.Color) (Work, bool) {
	w := Work{Winner: winner}
	found := t.row("SELECT solution, line, move, progress FROM work WHERE position = ? AND winner = ?",
		params{packed(key), winner}, &w.Solution, lineColumn(&w.Line), &w.Move, jsonColumn(&w.Progress))
	return w, found
}

// WorkMove is the Move of Work, read more cheaply.
func (t SearchTables) WorkMove(key board.Key, winner board.Color) (move board.Move) {
	t.row("SELECT move FROM work WHERE position = ? AND winner = ?", params{packed(key), winner}, &move)
	return move
}

// DeleteWork forgets the work on a position.
func (t SearchTables) DeleteWork(key board.Key, winner board.Color) {
	t.exec("DELETE FROM work WHERE position = ? AND winner = ?", packed(key), winner)
}

// EachWork calls found for the work on every open position.
func (t SearchTables) EachWork(found func(Work)) {
	var w Work
	t.rows("SELECT winner, solution, line, move, progress FROM work", nil,
		func() { found(w) }, &w.Winner, &w.Solution, lineColumn(&w.Line), &w.Move, jsonColumn(&w.Progress))
}
