package reference

import "lastpiece/board"

// clockLimit is the 50-move rule, in plies.
const clockLimit board.Plies = 100

// Outcome says how the game stands. A win outranks the automatic draws. Repetition is left to the caller.
func (p *Position) Outcome() board.Outcome { return p.outcome(p.hasMove()) }

// Expand is AppendMoves and Outcome in one, for less than the price of both.
func (p *Position) Expand(moves []board.Move) ([]board.Move, board.Outcome) {
	all := p.AppendMoves(moves)
	return all, p.outcome(len(all) > len(moves))
}

func (p *Position) outcome(canMove bool) board.Outcome {
	switch {
	case !canMove:
		return p.outcomeWithoutMoves()
	case p.clock >= clockLimit || p.isDead():
		return board.Draw
	default:
		return board.Ongoing
	}
}

func (p *Position) outcomeWithoutMoves() board.Outcome {
	wins := [...]board.Outcome{board.White: board.WhiteWins, board.Black: board.BlackWins}
	side := p.key.turn
	switch {
	case p.key.variant == board.Antichess:
		return wins[side]
	case p.king(side) == 0 || p.inCheck(side):
		return wins[opponent(side)]
	case p.king(opponent(side)) == 0:
		return wins[side]
	default:
		return board.Draw
	}
}

// isDead reports whether the material draws the game.
func (p *Position) isDead() bool {
	if p.key.variant == board.Antichess {
		return p.bishopsCannotMeet()
	}
	return p.lacksAtomicMaterial() || p.isClosed()
}

func (p *Position) bishopsCannotMeet() bool {
	if !p.onlyBishopsAndPawns(p.occupied()) {
		return false
	}
	white, black := p.men[board.White], p.men[board.Black]
	whiteShade, blackShade := shadeOf(p.find(board.Bishop, white)), shadeOf(p.find(board.Bishop, black))
	return whiteShade != 0 && blackShade != 0 && whiteShade != blackShade &&
		white&blackShade == 0 && black&whiteShade == 0 && p.pawnsAreLocked()
}

func (p *Position) lacksAtomicMaterial() bool {
	men := p.occupied() &^ p.kings
	if men&p.men[board.White] != 0 && men&p.men[board.Black] != 0 {
		return men.count() == 2 && men == p.find(board.Bishop, men) && shadeOf(men) == 0
	}
	return men.count() <= 2 && men == p.find(board.Knight, men) ||
		men.count() == 1 && men == p.find(board.Rook, men)|p.find(board.Bishop, men)
}

func (p *Position) isClosed() bool {
	all := p.occupied()
	if !p.onlyBishopsAndPawns(all&^p.kings) || !p.pawnsAreLocked() {
		return false
	}
	pawns, bishops := p.find(board.Pawn, all), p.find(board.Bishop, all)
	for side, men := range p.men {
		if bishops&^men == 0 && shadeOf(bishops) != 0 && shadeOf(bishops)&pawns&p.men[1-side] == 0 {
			return true
		}
	}
	return bishops == 0
}

// pawnsAreLocked reports whether every pawn stands behind a pawn and would have no capture on its side's turn.
func (p *Position) pawnsAreLocked() bool {
	var room [16]board.Move
	for pawns := p.find(board.Pawn, p.occupied()); pawns != 0; pawns = pawns.rest() {
		from := pawns.first()
		side := p.key.at(from).side()
		if p.key.at(ahead(side, from)).role() != board.Pawn {
			return false
		}
		onTurn := *p
		if side != p.key.turn {
			onTurn.key.turn, onTurn.key.enPassant = side, board.NoSquare
		}
		for _, capture := range onTurn.appendCaptures(room[:0], only(from)) {
			if p.key.variant == board.Antichess || onTurn.sparesKing(capture) {
				return false
			}
		}
	}
	return true
}
