package board

import "slices"

// AppendMoves appends the legal moves. A won game has none; the automatic draws do not take moves away.
func (p *Position) AppendMoves(moves []Move) []Move {
	if p.variant == Atomic {
		return appendAtomicMoves(p, moves)
	}
	return appendAntichessMoves(p, moves)
}

// Moves is a new list of the legal moves. A search uses AppendMoves with a MoveBuffer instead.
func (p *Position) Moves() []Move {
	var buffer MoveBuffer
	return slices.Clone(p.AppendMoves(buffer[:0]))
}

// CountMoves is the number of legal moves.
func (p *Position) CountMoves() int {
	if p.variant == Atomic {
		var buffer MoveBuffer
		return len(appendAtomicMoves(p, buffer[:0]))
	}
	count, _ := p.CountAntichessMoves()
	return count
}

// IsLegal reports whether the move is among the legal ones.
func (p *Position) IsLegal(m Move) bool {
	var buffer MoveBuffer
	return slices.Contains(p.AppendMoves(buffer[:0]), m)
}

// IsCapture reports whether a legal move takes a piece.
func (p *Position) IsCapture(m Move) bool {
	return p.Occupied().Has(m.To()) || m.To() == p.enPassant && p.byRole[Pawn].Has(m.From())
}

// IsZeroing reports whether a legal move resets the clock.
func (p *Position) IsZeroing(m Move) bool {
	return p.Occupied()&m.To().Bit()|p.byRole[Pawn]&m.From().Bit() != 0
}

// pawnTargets is the squares on which the pawns of the side to move may capture.
func (p *Position) pawnTargets() Bitboard {
	// NoSquare shifts the bit out.
	return p.Side(p.turn.Other()) | Bitboard(1)<<p.enPassant
}

// pawnPushes is the squares that the pawns of the side to move reach by one step and by two.
func (p *Position) pawnPushes() (single, double Bitboard) {
	thirdRank := rank1 << ((16 + 24*p.turn) & 63)
	single = p.Pieces(p.turn, Pawn).Forward(p.turn) &^ p.Occupied()
	return single, (single & thirdRank).Forward(p.turn) &^ p.Occupied()
}

// pawnStep is what one step forward adds to a square, modulo 256.
func (p *Position) pawnStep() Square { return 8 - 16*Square(p.turn) }

func (p *Position) appendPawnCaptures(moves []Move) []Move {
	ahead, targets := p.Pieces(p.turn, Pawn).Forward(p.turn), p.pawnTargets()
	if west := ahead.west() & targets; west != 0 {
		moves = p.appendPawnMoves(moves, west, p.pawnStep()-1)
	}
	if east := ahead.east() & targets; east != 0 {
		moves = p.appendPawnMoves(moves, east, p.pawnStep()+1)
	}
	return moves
}

func (p *Position) appendPawnPushes(moves []Move) []Move {
	single, double := p.pawnPushes()
	return p.appendPawnMoves(p.appendPawnMoves(moves, single, p.pawnStep()), double, 2*p.pawnStep())
}

func (p *Position) appendPawnMoves(moves []Move, targets Bitboard, distance Square) []Move {
	for b := targets &^ backRanks; b != 0; b = b.Rest() {
		moves = append(moves, NewMove(b.First()-distance, b.First(), NoRole))
	}
	for b := targets & backRanks; b != 0; b = b.Rest() {
		for _, role := range p.variant.Promotions() {
			moves = append(moves, NewMove(b.First()-distance, b.First(), role))
		}
	}
	return moves
}

// appendPieceMoves appends the moves to targets of those movers that are not pawns.
func (p *Position) appendPieceMoves(moves []Move, movers, targets Bitboard) []Move {
	occupied := p.Occupied()
	for b := movers & p.byRole[Knight]; b != 0; b = b.Rest() {
		moves = appendMovesFrom(moves, b.First(), KnightAttacks(b.First())&targets)
	}
	for b := movers & (p.byRole[Bishop] | p.byRole[Queen]); b != 0; b = b.Rest() {
		moves = appendMovesFrom(moves, b.First(), BishopAttacks(b.First(), occupied)&targets)
	}
	for b := movers & (p.byRole[Rook] | p.byRole[Queen]); b != 0; b = b.Rest() {
		moves = appendMovesFrom(moves, b.First(), RookAttacks(b.First(), occupied)&targets)
	}
	for b := movers & p.byRole[King]; b != 0; b = b.Rest() {
		moves = appendMovesFrom(moves, b.First(), KingAttacks(b.First())&targets)
	}
	return moves
}

func appendMovesFrom(moves []Move, from Square, targets Bitboard) []Move {
	for ; targets != 0; targets = targets.Rest() {
		moves = append(moves, NewMove(from, targets.First(), NoRole))
	}
	return moves
}

// Successors lists the positions after each legal move, in the order of Moves.
func Successors(position *Position) []Position {
	var room MoveBuffer
	moves := position.AppendMoves(room[:0])
	next := make([]Position, len(moves))
	for i, move := range moves {
		next[i] = position.After(move)
	}
	return next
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

// InCheck reports whether the side to move is in check. Antichess has no check.
func (p *Position) InCheck() bool { return isChecked(p, p.turn) }

// Attacked is every square that a side's pieces attack, its own pieces' squares included.
func (p *Position) Attacked(by Color) Bitboard {
	own, occupied := p.Side(by), p.Occupied()
	attacked := PawnAttacks(own&p.byRole[Pawn], by)
	for b := own & p.byRole[Knight]; b != 0; b = b.Rest() {
		attacked |= KnightAttacks(b.First())
	}
	for b := own & (p.byRole[Bishop] | p.byRole[Queen]); b != 0; b = b.Rest() {
		attacked |= BishopAttacks(b.First(), occupied)
	}
	for b := own & (p.byRole[Rook] | p.byRole[Queen]); b != 0; b = b.Rest() {
		attacked |= RookAttacks(b.First(), occupied)
	}
	for b := own & p.byRole[King]; b != 0; b = b.Rest() {
		attacked |= KingAttacks(b.First())
	}
	return attacked
}
