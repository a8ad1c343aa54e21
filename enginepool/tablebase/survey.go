package tablebase

import "lastpiece/board"

// A survey is what the rules say of a row without a look at any table. It is part of the file format.
type survey struct {
	// stored is the positions that a file holds: in antichess those without a capture, and in atomic the legal ones.
	stored board.Bitboard
	// contact is the positions in which the runner is a move away from an enemy's fire, so that one side can offer a piece.
	// In atomic it is those with a piece to take.
	contact board.Bitboard
}

func (l *layout) survey(turn board.Color, at *placement) survey {
	if l.material.variant == board.Atomic {
		return l.atomicSurvey(turn, at)
	}
	runner, occupied := l.pieces[l.runner], l.occupied(at)
	var victims, fire board.Bitboard
	for i, piece := range l.pieces[:l.runner] {
		if piece.Color != turn {
			victims |= at[i].Bit()
		}
	}
	quiet := l.vacancies(occupied)
	for i, piece := range l.pieces[:l.runner] {
		attacked := attacks(piece, at[i], occupied)
		if piece.Color != runner.Color {
			fire |= attacked
		}
		if piece.Color == turn {
			for targets := attacked & victims; targets != 0; targets = targets.Rest() {
				quiet &= path(at[i], targets.First())
			}
		} else if runner.Color == turn {
			quiet &^= attackers(runner, at[i], occupied)
		}
	}
	if runner.Color != turn {
		quiet &^= fire
	}
	if quiet == 0 || l.allPawns() {
		return survey{stored: quiet}
	}
	return survey{quiet, reach(runner.Role, fire&^occupied, ^occupied)}
}

// mobile is the positions of a row in which a piece other than a pawn has an empty square to go to.
func (l *layout) mobile(turn board.Color, at *placement, occupied board.Bitboard) (squares board.Bitboard) {
	for i := l.pawns; i < l.runner; i++ {
		if l.pieces[i].Color != turn {
			continue
		}
		switch steps := board.Attacks(l.pieces[i].Role, at[i], everywhere) &^ occupied; {
		case steps.Rest() != 0:
			return everywhere
		case steps != 0:
			squares |= ^steps
		}
	}
	if runner := l.pieces[l.runner]; runner.Color == turn {
		squares |= reach(runner.Role, ^occupied, ^occupied)
	}
	return squares
}

// dead is those of a row's quiet positions that Lichess draws on their material.
func (l *layout) dead(turn board.Color, at *placement, quiet board.Bitboard) (squares board.Bitboard) {
	if !l.mayBeDead {
		return 0
	}
	for s := range quiet.Squares() {
		if position := l.position(turn, at, s); position.IsDead() {
			squares |= s.Bit()
		}
	}
	return squares
}

// mayBeDead rules out the materials that Lichess never draws, since the test of each position is slow.
func (m Material) mayBeDead() bool {
	white, black, both := m.armies[0], m.armies[1], m.armies[0]+m.armies[1]
	bishops, pawns := both.count(board.Bishop), both.count(board.Pawn)
	if m.variant == board.Antichess {
		return white.count(board.Bishop) > 0 && black.count(board.Bishop) > 0 && bishops+pawns == m.Pieces()
	}
	men := m.Pieces() - 2
	return men <= 1 || men == 2 && both.count(board.Knight) == 2 || bishops+pawns == men
}
