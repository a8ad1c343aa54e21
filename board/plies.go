package board

// Plies counts half-moves: a length of play, or the clock of the 50-move rule.
type Plies int16

// ClockLimit is the clock at which a game that is not otherwise over is drawn.
const ClockLimit Plies = 100

// Moves is the k of "#k": the length in full moves, rounded up.
func (p Plies) Moves() int { return (int(p) + 1) / 2 }

// A MoveNumber is the number of a full move in a game, from 1.
type MoveNumber uint16
