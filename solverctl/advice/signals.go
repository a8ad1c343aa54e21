package advice

import (
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
)

const (
	// fall is how far a score must drop, and end below the promising ones, to be worth a person's look.
	// Antichess scores swing by a few pawns from one depth to the next.
	fall uci.Centipawns = 500
	// lookBack is how far up a line an analysis still says what to expect. Forced moves in between have none.
	lookBack = 16
)

// A Reason says what a Signal is about.
type Reason uint8

// The reasons.
const (
	// EvaluationFell is a score far below that of the winner's earlier move.
	EvaluationFell Reason = iota + 1
	// MateVanished is no mate where an earlier position promised one.
	MateVanished
	// Disagreement is a move that one of engine and prover favours and the other finds lost.
	Disagreement
)

// A Signal is a ground for review, with a sentence for the person.
type Signal struct {
	Reason Reason
	Text   string
}

// An expectation is the engine's score for an earlier move of the winner on the line.
type expectation struct {
	move  string
	score uci.Score
	since board.Plies
}

func expectationAfter(tx *db.Tx, line board.Line) *expectation {
	for back := 2; back <= min(lookBack, len(line.Moves)); back += 2 {
		at := len(line.Moves) - back
		earlier := board.Line{Start: line.Start, Moves: line.Moves[:at]}.End()
		for _, analysis := range tx.Search().Analyses(earlier.Key()) {
			for _, said := range analysis.Findings.Lines {
				if len(said.Moves) > 0 && said.Moves[0] == line.Moves[at] {
					return &expectation{earlier.NumberedSAN(line.Moves[at]), scoreOf(said), board.Plies(back)}
				}
			}
		}
	}
	return nil
}

// promise is the mate that should be left here, or zero.
func (e *expectation) promise() uci.MateMoves {
	if e == nil || !e.score.Wins() {
		return 0
	}
	return max(1, e.score.Mate-uci.MateMoves(e.since.Moves()))
}

func (a *Adviser) signals(position board.Position, advice Advice, expected *expectation, prover []enginepool.Candidate) []Signal {
	if len(advice.Candidates) == 0 {
		return nil
	}
	var signals []Signal
	raise := func(reason Reason, format string, values ...any) {
		signals = append(signals, Signal{reason, fmt.Sprintf(format, values...)})
	}
	best := advice.Candidates[0]
	promising := best.Score.Compare(uci.Score{Centipawns: a.config.Preset.Promising}) >= 0
	switch {
	case expected == nil || best.Score.Wins() || best.Table.Result == enginepool.EndingWin:
	case expected.score.Wins():
		raise(MateVanished, "The engine promised %s with %s, and now scores %s.", expected.score, expected.move, best.ScoreText())
	case !promising && !expected.score.Loses() && best.Score.Compare(uci.Score{Centipawns: expected.score.Centipawns - fall}) <= 0:
		raise(EvaluationFell, "The engine's score fell from %s at %s to %s.", expected.score, expected.move, best.ScoreText())
	}
	if promising && slices.ContainsFunc(prover, func(c enginepool.Candidate) bool { return c.Move == best.Move && c.Verdict == enginepool.NoWin }) {
		raise(Disagreement, "The engine scores %s at %s, but the prover has refuted it.", position.NumberedSAN(best.Move), best.ScoreText())
	}
	for _, candidate := range advice.Candidates {
		if len(prover) > 0 && prover[0].Move == candidate.Move && prover[0].Verdict != enginepool.NoWin && candidate.Score.Loses() {
			raise(Disagreement, "The prover favours %s, but the engine scores it %s.", position.NumberedSAN(candidate.Move), candidate.Score)
		}
	}
	return signals
}
