package board

import (
	"errors"
	"fmt"
)

// MaxPiecesASide is the most pieces that a side can have in a game.
const MaxPiecesASide = 16

// ErrIllegalPosition marks a position that can be read but that the rules do not allow.
var ErrIllegalPosition = errors.New("not a legal position")

// A Setup describes a position that has not been checked, as a FEN or a position editor gives it.
type Setup struct {
	Variant  Variant
	Pieces   [64]Piece
	Turn     Color
	Castling Castling
	// EnPassant is the square behind a double step. NoSquare and the zero value both mean none.
	EnPassant  Square
	Clock      Plies
	MoveNumber MoveNumber
}

// Position checks the setup; its error wraps ErrIllegalPosition.
// As on Lichess, castling rights and an en passant square that allow no move are dropped, and antichess has no castling.
func (s *Setup) Position() (Position, error) {
	p := Position{variant: s.Variant, turn: s.Turn, castling: s.Castling, enPassant: s.EnPassant, clock: max(0, s.Clock), number: max(1, s.MoveNumber)}
	for square, piece := range s.Pieces {
		if piece.Role != NoRole {
			p.put(piece, Square(square))
		}
	}
	if err := settle(&p); err != nil {
		return Position{}, fmt.Errorf("%w: %w", ErrIllegalPosition, err)
	}
	return p, nil
}

// settle checks the pieces, and drops the rights that they do not bear out.
func settle(p *Position) error {
	if err := checkPieces(p); err != nil {
		return err
	}
	if p.variant == Antichess {
		p.castling = 0
	}
	if err := checkCastling(p); err != nil {
		return err
	}
	dropLostCastling(p)

	target := p.enPassant
	p.enPassant = NoSquare
	if target.Rank() != 5-3*Rank(p.turn) || !p.Pieces(p.turn.Other(), Pawn).Has(target-p.pawnStep()) {
		return nil
	}
	blockers := p.Occupied() & (target.Bit() | (target + p.pawnStep()).Bit())
	if blockers == 0 {
		p.allowEnPassant(target)
	} else if pawnsAttacking(target, p.turn)&p.Pieces(p.turn, Pawn) != 0 {
		return fmt.Errorf("the en passant square is %s, but with a piece on %s no pawn has just passed it", target, blockers.First())
	}
	return nil
}

func checkPieces(p *Position) error {
	if p.Occupied() == 0 {
		return errors.New("the board is empty")
	}
	if stray := p.byRole[Pawn] & backRanks; stray != 0 {
		return fmt.Errorf("a pawn stands on %s", stray.First())
	}
	for _, side := range [2]Color{White, Black} {
		if count := p.Side(side).Count(); count > MaxPiecesASide {
			return fmt.Errorf("%s has %d pieces, and the most is %d", side.Title(), count, MaxPiecesASide)
		}
		if count := p.Pieces(side, King).Count(); p.variant == Atomic && count > 1 {
			return fmt.Errorf("%s has %d kings", side.Title(), count)
		}
	}
	waiting := p.turn.Other()
	switch {
	case p.variant == Antichess && p.Side(waiting) == 0:
		return fmt.Errorf("%s has no pieces, so it cannot be %s's move", waiting.Title(), p.turn.Title())
	case p.variant == Atomic && p.Pieces(waiting, King) == 0:
		return fmt.Errorf("%s has no king, so it cannot be %s's move", waiting.Title(), p.turn.Title())
	case isChecked(p, waiting):
		return fmt.Errorf("%s is in check, so it cannot be %s's move", waiting.Title(), p.turn.Title())
	}
	return nil
}

// A Placement is a piece on a square.
type Placement struct {
	Piece  Piece
	Square Square
}

// Arrange builds a position at clock 0 without checking it, for callers that enumerate positions.
// The squares must differ, and no pawn may stand on a back rank.
func Arrange(variant Variant, turn Color, placements []Placement) Position {
	p := Position{variant: variant, turn: turn, enPassant: NoSquare, number: 1}
	for _, placement := range placements {
		p.put(placement.Piece, placement.Square)
	}
	return p
}
