package verify

import (
	"iter"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/board/reference"
)

// A Proof is a strategy that has passed the check, with the lengths that the replay found. It is safe for concurrent
// use. It holds every position in the task's Space, and lasts as long as that.
type Proof struct {
	// Move is the winner's first move, or NoMove if the defender is to move or the game is over.
	Move board.Move
	// Plies is the length of the longest line.
	Plies board.Plies
	// DTZ is the most plies from the root up to and including the next capture, pawn move or last move.
	DTZ board.Plies
	// Positions counts those whose move was replayed. In a Complete proof that is a certificate's count.
	Positions board.Positions
	// Stored is Positions without those whose move came from a table.
	Stored board.Positions
	// TableLeaves and KnownLeaves count the positions that were taken on trust.
	TableLeaves, KnownLeaves board.Positions

	root   board.Position
	winner board.Color
	// memos have no position in common.
	memos []*memo
}

// Free gives the proof's part of the Space back early. Only its figures may be used afterwards.
func (p *Proof) Free() {
	for _, m := range p.memos {
		m.Free()
	}
}

// Root is the position that is proven won.
func (p *Proof) Root() board.Position { return p.root }

// Winner is the side that wins.
func (p *Proof) Winner() board.Color { return p.winner }

// Complete reports whether every line was replayed to the end of the game.
func (p *Proof) Complete() bool { return p.TableLeaves == 0 && p.KnownLeaves == 0 }

// Win gives the replayed move of a position, whatever its clock.
func (p *Proof) Win(position *board.Position) (proof.Win, bool) {
	plain := reference.From(position)
	for _, m := range p.memos {
		if _, n, _ := m.Find(plain.Key()); n.state == closed && !n.source.isLeaf() {
			return n.win(), true
		}
	}
	return proof.Win{}, false
}

// Wins yields every position that Positions counts, in an order that is the same on every run.
func (p *Proof) Wins() iter.Seq2[board.Key, proof.Win] {
	return p.wins(func(s source) bool { return !s.isLeaf() })
}

// StoredWins yields every position that Stored counts: the facts for a store to keep.
func (p *Proof) StoredWins() iter.Seq2[board.Key, proof.Win] {
	return p.wins(func(s source) bool { return s == fromStrategy })
}

func (p *Proof) wins(wanted func(source) bool) iter.Seq2[board.Key, proof.Win] {
	return func(yield func(board.Key, proof.Win) bool) {
		for _, m := range p.memos {
			for _, entry := range m.All() {
				if n := entry.Value; n.state == closed && wanted(n.source) && !yield(boardKey(&entry.Key), n.win()) {
					return
				}
			}
		}
	}
}

func boardKey(key *reference.Key) board.Key {
	setup := key.Setup()
	position, err := setup.Position()
	if err != nil {
		panic("verify: legal play led to a position that board refuses: " + err.Error())
	}
	return position.Key()
}
