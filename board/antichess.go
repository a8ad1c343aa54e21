package board

// extraPromotions is how many more moves an antichess promotion is than a plain pawn move.
const extraPromotions = len(promotions) - 1

func (p *Position) appendAntichessMoves(moves []Move) []Move {
	before, own := len(moves), p.Side(p.turn)
	moves = p.appendPieceMoves(p.appendPawnCaptures(moves), own, p.Side(p.turn.Other()))
	if len(moves) > before {
		return moves
	}
	return p.appendPieceMoves(p.appendPawnPushes(moves), own, ^p.Occupied())
}

// CountAntichessMoves counts the legal moves of an antichess position without listing them,
// and says whether they are captures.
func (p *Position) CountAntichessMoves() (count int, captures bool) {
	own, enemy, occupied := p.Side(p.turn), p.Side(p.turn.Other()), p.Occupied()
	var taking, quiet int
	tally := func(attacks Bitboard) {
		taking += (attacks & enemy).Count()
		quiet += (attacks &^ occupied).Count()
	}
	for b := own & p.byRole[Knight]; b != 0; b = b.Rest() {
		tally(KnightAttacks(b.First()))
	}
	for b := own & (p.byRole[Bishop] | p.byRole[Queen]); b != 0; b = b.Rest() {
		tally(BishopAttacks(b.First(), occupied))
	}
	for b := own & (p.byRole[Rook] | p.byRole[Queen]); b != 0; b = b.Rest() {
		tally(RookAttacks(b.First(), occupied))
	}
	for b := own & p.byRole[King]; b != 0; b = b.Rest() {
		tally(KingAttacks(b.First()))
	}
	ahead, targets := (own & p.byRole[Pawn]).Forward(p.turn), p.pawnTargets()
	if taking += countPawnMoves(ahead.west()&targets) + countPawnMoves(ahead.east()&targets); taking > 0 {
		return taking, true
	}
	single, double := p.pawnPushes()
	return quiet + countPawnMoves(single) + double.Count(), false
}

func countPawnMoves(targets Bitboard) int {
	return targets.Count() + extraPromotions*(targets&backRanks).Count()
}

// antichessIsDead reports opposite bishops that can never be made to take anything.
func (p *Position) antichessIsDead() bool {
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
