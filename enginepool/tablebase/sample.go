package tablebase

import (
	"math/rand/v2"

	"lastpiece/board"
	"lastpiece/board/reference"
)

// sampleSize is how many positions of each table are held to the second move generator.
const sampleSize = 1000

// checkSample probes random positions as a search would, and holds each to the moves of the second generator.
func (s *Set) checkSample(l *layout) error {
	random := rand.New(rand.NewPCG(l.material.key(), 0))
	for range sampleSize {
		position := l.randomPosition(random)
		stored, err := s.value(&position)
		if err != nil {
			return err
		}
		wanted, err := s.valueByReference(&position)
		if err != nil {
			return err
		}
		if !stored.follows(wanted) {
			return &disagreement{position, stored, wanted}
		}
	}
	return nil
}

// follows reports whether v agrees with a search of one move, which cannot tell whether a long win is cursed.
func (v value) follows(searched value) bool {
	return v == searched || v.score() == searched.score() && searched != drawn && searched.plies() > board.ClockLimit
}

// randomPosition gives either colour the larger side.
func (l *layout) randomPosition(random *rand.Rand) board.Position {
	colors := board.Color(random.IntN(2))
	var pieces []board.Placement
	var occupied board.Bitboard
	for len(pieces) <= l.runner {
		piece, s := l.pieces[len(pieces)], board.Square(random.IntN(64))
		if !occupied.Has(s) && (piece.Role != board.Pawn || pawnRanks.Has(s)) {
			occupied |= s.Bit()
			piece.Color ^= colors
			pieces = append(pieces, board.Placement{Piece: piece, Square: s})
		}
	}
	return board.Arrange(board.Color(random.IntN(2)), pieces)
}

func (s *Set) valueByReference(position *board.Position) (value, error) {
	start := reference.From(position)
	moves, outcome := start.Expand(nil)
	if outcome == board.Draw {
		return drawn, nil
	} else if outcome != board.Ongoing {
		return winIn(0), nil
	}
	best := noValue
	for _, move := range moves {
		played := start
		played.Play(move)
		setup := played.Key().Setup()
		next, err := setup.Position()
		if err != nil {
			return noValue, err
		}
		v, err := s.value(&next)
		if err != nil {
			return noValue, err
		}
		best = best.or(v.before())
	}
	return best, nil
}
