package db

import (
	"slices"

	"lastpiece/board"
)

// An Analysis is what one engine said of a position. It is never a fact: it only orders the work and suggests claims.
type Analysis struct {
	Engine string
	// Without lists the moves that were left out of the search.
	Without []board.Move
	// Effort is the usual budget under which the search ran, and Nodes what it really spent.
	Effort, Nodes int64
	Depth         int
	Findings      Findings
}

// Findings are stored as JSON.
type Findings struct {
	// Lines start with different moves, the best first.
	Lines []EngineLine `json:"lines"`
	// History is the best line's score at each depth, without moves.
	History []EngineLine `json:"history"`
}

// An EngineLine is a variation with its score, which is a mate in that many moves if Mate is not zero.
type EngineLine struct {
	Moves      []board.Move `json:"moves,omitempty"`
	Centipawns int32        `json:"cp,omitempty"`
	Mate       int16        `json:"mate,omitempty"`
	Depth      int16        `json:"depth"`
	Nodes      int64        `json:"nodes,omitempty"`
}

// Analyses lists a position's analyses: the greatest effort first, and then the fewest moves left out.
func (t SearchTables) Analyses(key board.Key) (analyses []Analysis) {
	var a Analysis
	t.rows(`SELECT engine, CAST(without AS TEXT), effort, nodes, depth, findings FROM analyses WHERE key = ?
		ORDER BY effort DESC, length(without), engine`, params{packed(key)},
		func() { analyses = append(analyses, a) },
		&a.Engine, jsonColumn(&a.Without), &a.Effort, &a.Nodes, &a.Depth, jsonColumn(&a.Findings))
	return analyses
}

// PutAnalysis stores an analysis, unless the same engine has spent more on the same question.
func (t SearchTables) PutAnalysis(key board.Key, a Analysis) {
	t.exec(`INSERT INTO analyses VALUES (?, ?, CAST(? AS BLOB), ?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET effort = excluded.effort, nodes = excluded.nodes, depth = excluded.depth, findings = excluded.findings
		WHERE excluded.effort >= effort`,
		packed(key), a.Engine, asJSON{slices.Sorted(slices.Values(a.Without))}, a.Effort, a.Nodes, a.Depth, asJSON{a.Findings})
}
