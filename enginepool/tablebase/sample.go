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
		if !l.material.follows(stored, wanted) {
			return &disagreement{position, stored, wanted}
		}
	}
	return nil
}

// randomPosition gives either colour the larger side.
func (l *layout) randomPosition(random *rand.Rand) board.Position {
	for {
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
		turn := board.Color(random.IntN(2))
		if waiting := board.Arrange(l.material.variant, turn.Other(), pieces); !waiting.InCheck() {
			return board.Arrange(l.material.variant, turn, pieces)
		}
	}
}

func (s *Set) valueByReference(position *board.Position) (value, error) {
	start := reference.From(position)
	moves, outcome := start.Expand(nil)
	if outcome != board.Ongoing {
		return finalValue(outcome, position.Turn()), nil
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
		best = max(best, v.before())
	}
	return best, nil
}
