package board

// An Outcome is the state of a game, not its value with best play.
type Outcome uint8

// The states of a game.
const (
	Ongoing Outcome = iota
	WhiteWins
	BlackWins
	Draw
)

// WinFor is the outcome in which a side has won.
func WinFor(side Color) Outcome { return WhiteWins + Outcome(side) }

// String is "ongoing", "white", "black" or "draw".
func (o Outcome) String() string { return [...]string{"ongoing", "white", "black", "draw"}[o] }

// Outcome says how the game stands. A win outranks the automatic draws, so one on the 100th half-move counts.
func (p *Position) Outcome() Outcome {
	switch {
	case p.CountMoves() == 0:
		return p.OutcomeWithoutMoves()
	case p.clock >= ClockLimit || p.IsDead():
		return Draw
	}
	return Ongoing
}

// OutcomeWithoutMoves is the outcome of a position that is known to have no legal move.
func (p *Position) OutcomeWithoutMoves() Outcome {
	switch {
	case p.variant == Antichess:
		return WinFor(p.turn)
	case p.byRole[King].Rest() == 0:
		return WinFor(p.PieceAt(p.byRole[King].First()).Color)
	case p.InCheck():
		return WinFor(p.turn.Other())
	}
	return Draw
}

// IsDead reports whether Lichess draws the position on its material, unless it is already won.
func (p *Position) IsDead() bool {
	if p.variant == Atomic {
		return atomicIsDead(p)
	}
	return antichessIsDead(p)
}

// pawnsAreLocked reports whether every pawn is blocked by a pawn and has no legal capture, whoever is to move.
func (p *Position) pawnsAreLocked() bool {
	white, black := p.Pieces(White, Pawn), p.Pieces(Black, Pawn)
	free := (white.Forward(White) | black.Forward(Black)) &^ p.byRole[Pawn]
	return free == 0 && p.enPassant == NoSquare && !p.pawnsCanCapture(White) && !p.pawnsCanCapture(Black)
}

func (p *Position) pawnsCanCapture(side Color) bool {
	onTurn := *p
	onTurn.turn = side
	var buffer MoveBuffer
	for _, m := range onTurn.appendPawnCaptures(buffer[:0]) {
		if p.variant == Antichess || p.Pieces(side, King) != 0 && keepsKingSafe(&onTurn, m) {
			return true
		}
	}
	return false
}
