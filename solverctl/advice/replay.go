package advice

import (
	"lastpiece/board"
	"lastpiece/enginepool"
)

// A replayed line has been played by our own rules, up to the end of the game or the first table position.
type replayed struct {
	moves []board.Move
	end   board.Position
	// value is counted from the start, for the side to move there. It is unknown unless the line came to an end.
	value    enginepool.Ending
	atTables bool
	// isCut says that the moves were sound as far as they went, but ran out.
	isCut bool
	// DTZ is the plies up to and including the first capture, pawn move or last move.
	dtz board.Plies
}

var opposite = map[enginepool.EndingResult]enginepool.EndingResult{
	enginepool.EndingWin: enginepool.EndingLoss, enginepool.EndingLoss: enginepool.EndingWin,
	enginepool.EndingCursedWin: enginepool.EndingBlessedLoss, enginepool.EndingBlessedLoss: enginepool.EndingCursedWin,
	enginepool.EndingDraw: enginepool.EndingDraw,
}

// replay stops without a value at an illegal move or a repetition: no shortest win has either.
func replay(start board.Position, moves []board.Move, endgames enginepool.Endgames) replayed {
	r := replayed{end: start}
	seen := map[board.Key]bool{start.Key(): true}
	for i, move := range moves {
		if !r.end.IsLegal(move) {
			return r
		}
		r.end.Play(move)
		r.moves = moves[:i+1]
		plies := board.Plies(i + 1)
		if r.dtz == 0 && r.end.Clock() == 0 {
			r.dtz = plies
		}
		if seen[r.end.Key()] {
			return r
		}
		seen[r.end.Key()] = true
		if r.value, r.atTables = valueOf(&r.end, endgames); r.value.Result == enginepool.EndingUnknown {
			continue
		}
		if r.end.Turn() != start.Turn() {
			r.value.Result = opposite[r.value.Result]
		}
		r.value.Plies += plies
		if r.dtz == 0 {
			// The tables have vouched for the rest at this clock, and say no more about it.
			r.dtz = min(r.value.Plies, board.ClockLimit-start.Clock())
		}
		return r
	}
	r.isCut = true
	return r
}

// valueOf is for the side to move.
func valueOf(position *board.Position, endgames enginepool.Endgames) (value enginepool.Ending, fromTables bool) {
	switch position.Outcome() {
	case board.Ongoing:
	case board.Draw:
		return enginepool.Ending{Result: enginepool.EndingDraw}, false
	case board.WinFor(position.Turn()):
		return enginepool.Ending{Result: enginepool.EndingWin}, false
	default:
		return enginepool.Ending{Result: enginepool.EndingLoss}, false
	}
	if endgames != nil && position.Occupied().Count() <= endgames.MaxPieces() {
		value = endgames.Probe(position)
	}
	return value, value.Result != enginepool.EndingUnknown
}
