package solution

import (
	"math"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/facts"
)

// A storedStrategy offers the checker the shortest proven wins. It looks them up one by one, until the walk turns out
// to be so large a part of the file that it pays to copy all of them.
type storedStrategy struct {
	tx    *db.Tx
	space *spill.Space
	// untilCopy counts the look-ups that are left before the copy is made.
	untilCopy board.Positions
	copied    *db.FactCopy
	reader    *db.FactReader
}

// copyingPays is how many rows are copied in the time that one look-up in the copy saves.
const copyingPays = 16

// newStoredStrategy is told how many positions the walk had when it was last made, if ever, and how many it may have.
func newStoredStrategy(tx *db.Tx, space *spill.Space, expected, limit board.Positions) *storedStrategy {
	breakEven := tx.Facts().AtMost() / copyingPays
	// A walk that has come half of the way will most likely go on.
	s := &storedStrategy{tx: tx, space: space, untilCopy: breakEven / 2}
	switch {
	case limit < 2*breakEven:
		s.untilCopy = math.MaxInt64
	case expected > breakEven:
		s.untilCopy = 0
	}
	return s
}

// Choose implements verify.Strategy.
func (s *storedStrategy) Choose(position *board.Position) (proof.Win, error) {
	if s.untilCopy > 0 {
		s.untilCopy--
		return facts.ProvenWins{Tx: s.tx}.Choose(position)
	}
	if s.copied == nil {
		s.copied = s.tx.Facts().CopyFacts(s.space)
		s.reader = s.copied.Reader()
		if err := s.tx.Err(); err != nil {
			return proof.Win{}, err
		}
	}
	win, _ := facts.Wins(s.reader.Wins(position.Key())).Best(proof.Proven, position.Clock())
	if s.reader.Err() != nil {
		return proof.Win{}, s.tx.StopFor(s.reader)
	}
	return win, nil
}

func (s *storedStrategy) free() {
	if s.copied != nil {
		s.copied.Free()
	}
}
