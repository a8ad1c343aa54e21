package tablebase

import (
	"lastpiece/board"
	"lastpiece/enginepool"
)

// A value is the worth of a position at clock 0 to the side to move. It is stored in users' files.
//
// The upper 14 bits are a score that rises from the fastest loss, through the draw, to the fastest win. The lower two are
// the result under the 50-move rule. The score of a cursed win ignores the rule, and that of a real one obeys it.
type value uint16

const (
	notLostByRule value = 1 << iota
	wonByRule

	ruleBits   = notLostByRule | wonByRule
	scoreShift = 2
	drawScore  = 1 << 13
	topScore   = 1<<14 - 1

	// noValue is below the worth of every move, since none loses in 0 plies.
	noValue value = 0
	drawn         = drawScore<<scoreShift | notLostByRule
)

func winIn(plies board.Plies) value  { return value(topScore-plies)<<scoreShift | ruleBits }
func lossIn(plies board.Plies) value { return value(plies) << scoreShift }

func decidedIn(won bool, plies board.Plies) value {
	if won {
		return winIn(plies)
	}
	return lossIn(plies)
}

func (v value) score() value { return v >> scoreShift }
func (v value) wins() bool   { return v.score() > drawScore }

// heldByRule reports a draw, a cursed win or a blessed loss.
func (v value) heldByRule() bool { return v&ruleBits == notLostByRule }

// isLong reports a game that the 50-move rule can cut short from clock 0.
func (v value) isLong() bool { return v != drawn && v.plies() > board.ClockLimit }

// cursed is the same depth to win, drawn by the 50-move rule.
func (v value) cursed() value { return v&^ruleBits | notLostByRule }

// plies is the depth to win of a value that is not drawn.
func (v value) plies() board.Plies { return board.Plies(min(v.score(), topScore-v.score())) }

// before is the worth of a capture or a pawn move that leaves the opponent with v.
func (v value) before() value {
	// Two bits for each result under the rule: lost becomes won, drawn stays, and won becomes lost.
	const opposites = ruleBits | notLostByRule<<2
	score := topScore - 1 - v.score() + v.score()/drawScore*2
	return score<<scoreShift | opposites>>(v&ruleBits*2)&ruleBits
}

// or is the worth of a choice. A real win comes before a faster one that is cursed, and one blessed loss saves the game.
func (v value) or(other value) value {
	better, worse := max(v, other), min(v, other)
	if worse&^better&wonByRule != 0 {
		return worse
	}
	return better | worse&ruleBits
}

func (v value) ending() enginepool.Ending {
	var result enginepool.EndingResult
	switch {
	case v == drawn:
		return enginepool.Ending{Result: enginepool.EndingDraw}
	case v.heldByRule() && v.wins():
		result = enginepool.EndingCursedWin
	case v.heldByRule():
		result = enginepool.EndingBlessedLoss
	case v.wins():
		result = enginepool.EndingWin
	default:
		result = enginepool.EndingLoss
	}
	return enginepool.Ending{Result: result, Plies: v.plies()}
}
