package tablebase

import "lastpiece/board"

// A survey is what the rules say of a row without a look at any table. It is part of the file format.
type survey struct {
	// quiet is the positions without a capture: the only ones that a file stores.
	quiet board.Bitboard
	// contact is the positions in which the runner is a move away from an enemy's fire, so that one side can offer a piece.
	contact board.Bitboard
}

func (l *layout) survey(turn board.Color, at *placement) survey {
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
		return survey{quiet: quiet}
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

// dead is those of a row's quiet positions that Lichess draws on their material: opposite bishops, and locked pawns.
func (l *layout) dead(turn board.Color, at *placement, quiet board.Bitboard) (squares board.Bitboard) {
	white, black := l.material.armies[0], l.material.armies[1]
	if white.count(board.Bishop) == 0 || black.count(board.Bishop) == 0 || (white+black).count(board.Bishop)+l.pawns <= l.runner {
		return 0
	}
	for s := range quiet.Squares() {
		if position := l.position(turn, at, s); position.IsDead() {
			squares |= s.Bit()
		}
	}
	return squares
}
