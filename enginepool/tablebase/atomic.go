package tablebase

import "lastpiece/board"

// In atomic no capture is forced, so a file stores every legal position. A move is legal if the position after it is.
// A grid gives the others the value illegal: a move to one is then worse than any real move, and no search needs a test.
var (
	illegal     = winIn(0)
	illegalMove = illegal.before()
	checkmated  = lossIn(0)
)

func (l *layout) atomicSurvey(turn board.Color, at *placement) survey {
	occupied := l.occupied(at)
	return survey{^(occupied | l.checked(turn.Other(), at, occupied)), l.takers(turn, at, occupied)}
}

// checked is the positions of a row in which a side's king is in check.
func (l *layout) checked(side board.Color, at *placement, occupied board.Bitboard) (squares board.Bitboard) {
	// A king that is the runner keeps NoSquare.
	kings := [2]board.Square{board.NoSquare, board.NoSquare}
	for i, piece := range l.pieces[:l.runner] {
		if piece.Role == board.King {
			kings[piece.Color&1] = at[i]
		}
	}
	own, enemy, runner := kings[side&1], kings[side.Other()&1], l.pieces[l.runner]
	for i, piece := range l.pieces[:l.runner] {
		if piece.Color == side || piece.Role == board.King {
			continue
		}
		if attacked := attacks(piece, at[i], occupied); own == board.NoSquare {
			squares |= attacked
		} else if attacked.Has(own) {
			squares |= ^path(at[i], own)
		}
	}
	// While the kings touch, neither is in check.
	switch {
	case runner.Role == board.King:
		squares &^= board.KingAttacks(min(own, enemy))
	case board.KingAttacks(own).Has(enemy):
		return 0
	case runner.Color != side:
		squares |= attackers(runner, own, occupied)
	}
	return squares &^ occupied
}

// takers is the positions of a row in which the side to move has a capture, legal or not.
func (l *layout) takers(turn board.Color, at *placement, occupied board.Bitboard) (squares board.Bitboard) {
	runner := l.pieces[l.runner]
	for i, piece := range l.pieces[:l.runner] {
		if piece.Color != turn && runner.Color == turn && runner.Role != board.King {
			squares |= attackers(runner, at[i], occupied)
		}
		if piece.Color != turn || piece.Role == board.King {
			continue
		}
		attacked := attacks(piece, at[i], occupied)
		if runner.Color != turn {
			squares |= attacked
		}
		for victim, target := range at[:l.runner] {
			if l.pieces[victim].Color != turn && attacked.Has(target) {
				squares |= ^path(at[i], target)
			}
		}
	}
	return squares &^ occupied
}

func (l *layout) markIllegal(turn board.Color, at *placement, occupied board.Bitboard, values *row) {
	for s := range l.checked(turn.Other(), at, occupied).Squares() {
		values[s] = illegal
	}
}

// atomicExits counts a check that no exit answers as a mate. The analysis believes that only if no piece can move either.
func (g *grid) atomicExits(turn board.Color, at *placement, occupied board.Bitboard, best *row) (valued board.Bitboard, start rowState) {
	found := g.atomicSurvey(turn, at)
	legal, checks := found.stored, found.stored&g.checked(turn, at, occupied)
	dead := g.dead(turn, at, legal)
	for s := range (g.pushes(turn, at, occupied, legal&^dead, best) | found.contact&legal&^dead).Squares() {
		if found.contact.Has(s) {
			position := g.position(turn, at, s)
			best[s] = best[s].or(g.shelf.bestExplosion(&position))
		}
		if best[s] > illegalMove {
			valued |= s.Bit()
		}
	}
	for s := range (checks & dead).Squares() {
		// A mate outranks the draw.
		if position := g.position(turn, at, s); position.CountMoves() > 0 {
			checks &^= s.Bit()
		}
	}
	for s := range (checks &^ valued).Squares() {
		best[s] = checkmated
	}
	valued |= checks
	return valued, rowState{open: legal, moving: legal &^ dead, held: valued | dead}
}

// bestExplosion is the worth of the best capture, or noValue.
func (s *shelf) bestExplosion(position *board.Position) value {
	var buffer board.MoveBuffer
	best := noValue
	for _, move := range position.AppendMoves(buffer[:0]) {
		if position.IsCapture(move) {
			next := position.After(move)
			best = best.or(s.atomicValue(&next).before())
		}
	}
	return best
}

func (s *shelf) atomicValue(position *board.Position) value {
	if position.Role(board.King).Count() < 2 {
		return checkmated
	}
	v := s.stored(position)
	if v == illegal || position.EnPassant() == board.NoSquare {
		return v
	}
	captures, forced := enPassantCaptures(position)
	if forced {
		v = noValue
	}
	for i := range captures {
		v = v.or(s.atomicValue(&captures[i]).before())
	}
	return v
}

// enPassantCaptures lists the positions after them, and says whether there is no other move. A table holds the position
// as it is without them.
func enPassantCaptures(position *board.Position) (after []board.Position, forced bool) {
	moves := position.Moves()
	for _, move := range moves {
		if move.To() == position.EnPassant() && position.IsCapture(move) {
			after = append(after, position.After(move))
		}
	}
	return after, len(after) == len(moves)
}
