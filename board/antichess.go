package board

// extraPromotions is how many more moves an antichess promotion is than a plain pawn move.
const extraPromotions = len(promotions) - 1

func appendAntichessMoves(p *Position, moves []Move) []Move {
	before, own := len(moves), p.Side(p.turn)
	moves = p.appendPieceMoves(p.appendPawnCaptures(moves), own, p.Side(p.turn.Other()))
	if len(moves) > before {
		return moves
	}
	return p.appendPieceMoves(p.appendPawnPushes(moves), own, ^p.Occupied())
}

func countPawnMoves(targets Bitboard) int {
	return targets.Count() + extraPromotions*(targets&backRanks).Count()
}

// antichessIsDead reports opposite bishops that can never be made to take anything.
func antichessIsDead(p *Position) bool {
	if p.Occupied() != p.byRole[Bishop]|p.byRole[Pawn] {
		return false
	}
	white, black := p.Pieces(White, Bishop), p.Pieces(Black, Bishop)
	if white == 0 || black == 0 || !white.onOneShade() || !black.onOneShade() || white.shade() == black.shade() {
		return false
	}
	exposed := p.Pieces(White, Pawn)&black.shade() | p.Pieces(Black, Pawn)&white.shade()
	return exposed == 0 && p.pawnsAreLocked()
}
