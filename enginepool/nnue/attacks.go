package nnue

import "lastpiece/board"

// An attackMap is what one side's pieces attack and can reach.
type attackMap struct {
	side board.Bitboard
	// attacked and twice are the squares attacked by at least one piece and by at least two.
	attacked, twice board.Bitboard
	byRole          [board.King + 1]board.Bitboard
	// reach is the empty squares that a piece can move to, were it free to choose.
	reach          board.Bitboard
	single, double board.Bitboard
	// attacking is the pieces that attack an enemy.
	attacking board.Bitboard

	pieces [board.MaxPiecesASide]pieceAttacks
	count  int
}

// pieceAttacks is a piece other than a pawn.
type pieceAttacks struct {
	attacks board.Bitboard
	at      board.Square
	role    board.Role
}

func (s *attackMap) fill(p *board.Position, side board.Color, roleAt *[squares]board.Role) {
	own, occupied := p.Side(side), p.Occupied()
	var attacked, twice board.Bitboard
	count := 0
	s.byRole = [len(s.byRole)]board.Bitboard{}
	add := func(role board.Role, at board.Square, attacks board.Bitboard) {
		s.pieces[count%len(s.pieces)] = pieceAttacks{attacks, at, role}
		count++
		roleAt[at&63] = role
		s.byRole[role] |= attacks
		twice |= attacked & attacks
		attacked |= attacks
	}
	for b := own & p.Role(board.Knight); b != 0; b = b.Rest() {
		add(board.Knight, b.First(), board.KnightAttacks(b.First()))
	}
	for b := own & p.Role(board.Bishop); b != 0; b = b.Rest() {
		add(board.Bishop, b.First(), board.BishopAttacks(b.First(), occupied))
	}
	for b := own & p.Role(board.Rook); b != 0; b = b.Rest() {
		add(board.Rook, b.First(), board.RookAttacks(b.First(), occupied))
	}
	for b := own & p.Role(board.Queen); b != 0; b = b.Rest() {
		add(board.Queen, b.First(), board.BishopAttacks(b.First(), occupied)|board.RookAttacks(b.First(), occupied))
	}
	for b := own & p.Role(board.King); b != 0; b = b.Rest() {
		add(board.King, b.First(), board.KingAttacks(b.First()))
	}

	pawns := own & p.Role(board.Pawn)
	for b := pawns; b != 0; b = b.Rest() {
		roleAt[b.First()&63] = board.Pawn
	}
	thirdRank := board.Bitboard(0xff) << ((16 + 24*side) & 63)
	s.single = pawns.Forward(side) &^ occupied
	s.double = (s.single & thirdRank).Forward(side) &^ occupied
	s.byRole[board.Pawn] = board.PawnAttacks(pawns, side)
	s.side, s.count = own, count
	s.reach = attacked&^occupied | s.single | s.double
	s.attacked, s.twice = attacked|s.byRole[board.Pawn], twice|attacked&s.byRole[board.Pawn]
}

// pawnsThatReach is the side's pawns that can step onto one of the targets.
func (s *attackMap) pawnsThatReach(targets board.Bitboard, side board.Color) board.Bitboard {
	back := side.Other()
	return (s.single&targets | (s.double & targets).Forward(back)).Forward(back)
}

// pawnTargetsOf is the pawns of the other side, whose colour is given, that attack a piece of this one.
func (s *attackMap) pawnTargetsOf(p *board.Position, other board.Color) board.Bitboard {
	// Squares that wrap around the board land on a back rank, where no pawn stands.
	return board.PawnAttacks(s.side, other.Other()) & p.Pieces(other, board.Pawn)
}

// attackerOf is the least role that attacks a square, which must be attacked.
func (s *attackMap) attackerOf(at board.Square) board.Role {
	var attackers board.Bitboard
	for role := board.Pawn; role <= board.King; role++ {
		attackers |= s.byRole[role] >> (at & 63) & 1 << role
	}
	return board.Role(attackers.First())
}

// screens is the side's pieces that stand between one of its sliders and an enemy.
func (s *attackMap) screens(p *board.Position) (screens board.Bitboard) {
	occupied := p.Occupied()
	for _, piece := range s.pieces[:s.count] {
		if piece.role == board.Knight || piece.role == board.King {
			continue
		}
		behind := board.Attacks(piece.role, piece.at, occupied&^(piece.attacks&s.side)) & occupied &^ s.side &^ piece.attacks
		for ; behind != 0; behind = behind.Rest() {
			line := board.Bishop
			if target := behind.First(); target.File() == piece.at.File() || target.Rank() == piece.at.Rank() {
				line = board.Rook
			}
			screens |= board.Attacks(line, behind.First(), occupied) & board.Attacks(line, piece.at, occupied)
		}
	}
	return screens
}

func attacksOf(role board.Role, side board.Color, at board.Square, occupied board.Bitboard) board.Bitboard {
	if role == board.Pawn {
		return board.PawnAttacks(at.Bit(), side)
	}
	return board.Attacks(role, at, occupied)
}
