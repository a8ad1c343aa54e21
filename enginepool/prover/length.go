package prover

import "lastpiece/board"

// leastPlies is a length below which the winner cannot win a game that is still going on.
func leastPlies(p *board.Position, winner board.Color) board.Plies {
	if p.Variant() == board.Atomic {
		// Only the winner's own move can end the game in its favour.
		return 1 + board.Plies(p.Turn()^winner)
	}
	return pliesToLose(p, winner, max(1, doomedPieces(p, winner)))
}

// doomedPieces is how many of its pieces the winner must lose before it can be without a move.
// A piece other than a pawn is stuck only when its own side walls it in, and in the end pawns must hold the wall up.
func doomedPieces(p *board.Position, winner board.Color) int {
	const fewPieces = 6 // too few to wall each other in
	pawns, pieces := p.Pieces(winner, board.Pawn).Count(), p.Side(winner).Count()
	switch {
	case pawns == 0:
		return pieces
	case pawns == 1 && pieces <= fewPieces:
		// One pawn can shut in a bishop in the corner, and nothing else.
		return pieces - pawns - min(1, p.Pieces(winner, board.Bishop).Count())
	}
	return 0
}

// likelyPlies is a length below which a win would need a rare stalemate.
func likelyPlies(p *board.Position, winner board.Color) board.Plies {
	if p.Variant() == board.Atomic {
		return 0
	}
	pawns := p.Pieces(winner, board.Pawn)
	blocked := (pawns.Forward(winner) & p.Role(board.Pawn)).Count()
	return pliesToLose(p, winner, p.Side(winner).Count()-min(pawns.Count(), blocked+1))
}

// pliesToLose is the plies that the defender needs to take that many pieces, one a move.
func pliesToLose(p *board.Position, winner board.Color, pieces int) board.Plies {
	return 2*board.Plies(pieces) - board.Plies(p.Turn()^winner)
}

// staysMobile reports that the winner of an antichess position will still have a move after that many plies, or that the
// defender can see to it. Such last plies are most of an exhaustive search, and too plain to need an estimate or a record.
func staysMobile(p *board.Position, winner board.Color, plies board.Plies) bool {
	const countable, playable = 4, 2
	if p.Variant() != board.Antichess || plies > countable {
		return false
	}
	return tooManyToStop(p, winner, plies) || plies <= playable && defenderKeepsMobile(p, winner, plies)
}

// tooManyToStop counts. A ply takes or moves one piece of the winner's, and fills one square. A filled square stops one
// pawn, but a piece with more open neighbours than the winner has moves is stopped only by being taken or moved.
func tooManyToStop(p *board.Position, winner board.Color, plies board.Plies) bool {
	own, pawns := p.Side(winner), p.Pieces(winner, board.Pawn)
	loose := 0
	for b := own &^ pawns; b != 0; b = b.Rest() {
		if neighbours := board.Attacks(p.RoleAt(b.First()), b.First(), ^board.Bitboard(0)); (neighbours &^ own).Count() > int(plies/2) {
			loose++
		}
	}
	return loose > int(plies) || loose+(pawns.Forward(winner)&^p.Occupied()).Count() > 2*int(plies)
}

func defenderKeepsMobile(p *board.Position, winner board.Color, plies board.Plies) bool {
	if plies == 0 {
		return p.Turn() != winner || p.CountMoves() > 0
	}
	var buffer board.MoveBuffer
	moves, defending := p.AppendMoves(buffer[:0]), p.Turn() != winner
	for _, m := range moves {
		if next := p.After(m); defenderKeepsMobile(&next, winner, plies-1) == defending {
			return defending
		}
	}
	// With no move at all, the side to move has won.
	return defending == (len(moves) == 0)
}
