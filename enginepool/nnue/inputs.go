package nnue

import "lastpiece/board"

// A Row is the number of one input of the net: a row of weights to add when the input holds.
type Row uint16

const (
	roles   = 6
	squares = 64
	// takers counts the roles and "none".
	takers = roles + 1
	// tallies is how many values a count can take; larger counts share the last.
	tallies = 32
)

// Rows that describe the position in both variants, from the winner's side of the board. Each variant adds its own.
const (
	pieceRows    Row = 0                             // side, role, square, and whether it can offer itself or is a fuse
	attackedRows     = pieceRows + 2*roles*squares*2 // side, role and square of a piece under attack

	maxPositionRows = 3*2*board.MaxPiecesASide + 10
)

// Rows that describe one move in both variants. Each variant's own lie between fromRows and historyRows.
const (
	toRows      Row = 0                        // role and destination
	fromRows        = toRows + roles*squares   // role and origin
	directRows      = fromRows + roles*squares // those two groups also read the wide layer
	historyRows     = antichessMoves           // how the move fared in like positions
	moveRows        = historyRows + contexts*historyEntries
)

// MoveInputs are the inputs that hold for one move.
type MoveInputs [BoardInputs + contexts]Row

// BoardInputs is how many of a move's inputs, the first, follow from the position alone.
const BoardInputs = 5

// A MoveHistory is how a move has fared in each context.
type MoveHistory [contexts]HistoryEntry

// SetHistory fills in the rest of the inputs.
func (m *MoveInputs) SetHistory(h MoveHistory) {
	m.setHistory(h[0]%historyEntries, h[1]%historyEntries, h[2]%historyEntries)
}

func (m *MoveInputs) setHistory(first, second, third HistoryEntry) {
	m[BoardInputs] = historyRows + Row(first)
	m[BoardInputs+1] = historyRows + historyEntries + Row(second)
	m[BoardInputs+2] = historyRows + 2*historyEntries + Row(third)
}

// History is what SetHistory was given.
func (m *MoveInputs) History() (h MoveHistory) {
	for i, row := range m[BoardInputs:] {
		h[i] = HistoryEntry((row - historyRows) % historyEntries)
	}
	return h
}

// Unbounded is the Left of a search that admits a win of any length.
const Unbounded board.Plies = 1<<15 - 1

// A Situation is a position in the course of a search.
type Situation struct {
	Position *board.Position
	Winner   board.Color
	// Left is the most plies that a win may take from here.
	Left board.Plies
	// Previous is the move that led here, or NoMove.
	Previous board.Move
}

// Inputs describe a situation and its moves to the net. One value serves a whole search, and allocates nothing once warm.
type Inputs struct {
	// Mirrored describes positions with their files reversed, which gives a trainer twice the samples.
	Mirrored bool

	Defending bool
	Position  []Row
	Moves     []MoveInputs

	// flip turns a square into the one that the net sees.
	flip        board.Square
	rows        [maxPositionRows]Row
	attacks     [2]attackMap
	kingAttacks [2]kingAttack
	roleAt      [squares]board.Role
}

// Describe fills in all but the moves' history.
func (in *Inputs) Describe(s Situation, moves []board.Move) {
	p := s.Position
	in.Defending, in.flip = p.Turn() != s.Winner, 56*board.Square(s.Winner)^7*board.Square(flag(in.Mirrored))
	in.attacks[board.White].fill(p, board.White, &in.roleAt)
	in.attacks[board.Black].fill(p, board.Black, &in.roleAt)

	if cap(in.Moves) < len(moves) {
		in.Moves = make([]MoveInputs, len(moves)+len(board.MoveBuffer{}))
	}
	in.Moves = in.Moves[:len(moves)]
	if p.Variant() == board.Atomic {
		in.describeAtomic(s, moves)
	} else {
		in.describeAntichess(s, moves)
	}
}

func flag(holds bool) Row {
	if holds {
		return 1
	}
	return 0
}

func bit(set board.Bitboard, s board.Square) Row { return Row(set >> (s & 63) & 1) }
func tally(count int) Row                        { return Row(min(count, tallies-1)) }
func upToTwo(set board.Bitboard) Row             { return flag(set != 0) + flag(set.Rest() != 0) }
func upTo(most int, set board.Bitboard) Row      { return Row(min(set.Count(), most)) }
