package tablebase

import (
	"lastpiece/board"
	"lastpiece/enginepool"
)

// A value is the worth of a position at clock 0 to the side to move. It is stored in users' files.
//
// The upper 14 bits are a score that ignores the 50-move rule and rises from the fastest loss, through the draw, to the
// fastest win. The lower two are the result under the rule.
type value uint16

const (
	notLostByRule value = 1 << iota
	wonByRule

	ruleBits   = notLostByRule | wonByRule
	scoreShift = 2
	drawScore  = 1 << 13
	topScore   = 1<<14 - 1

	// noValue is below every real value, since no loss takes 0 plies.
	noValue value = 0
	drawn         = drawScore<<scoreShift | notLostByRule
)

func winIn(plies board.Plies) value  { return value(topScore-plies)<<scoreShift | ruleBits }
func lossIn(plies board.Plies) value { return value(plies) << scoreShift }

func (v value) score() value { return v >> scoreShift }
func (v value) wins() bool   { return v.score() > drawScore }

// heldByRule reports a draw, a cursed win or a blessed loss.
func (v value) heldByRule() bool { return v&ruleBits == notLostByRule }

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

// or is the worth of a choice. The fastest win may be cursed while a slower one is not, so both parts take their best.
func (v value) or(other value) value { return max(v, other) | (v|other)&ruleBits }

func (v value) ending() enginepool.Ending {
	var result enginepool.EndingResult
	switch {
	case v == noValue:
		return enginepool.Ending{}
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
