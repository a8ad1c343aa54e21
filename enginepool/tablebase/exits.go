package tablebase

import (
	"slices"

	"lastpiece/board"
)

// Exits are the moves that end a phase: captures and pawn moves. A grid values them for a whole row at a time.

const noVictim = MostPieces

// A link leads from one table to the table in which a kind of move ends.
type link struct {
	// to is nil when the move takes the last piece.
	to   *grid
	turn board.Color
	flip board.Square
	// origins gives the index that each piece of the new table had before the move.
	origins [MostPieces]int
}

func (g *grid) link(mover, victim int, promotion board.Role) *link {
	slot := &g.links[mover][victim][promotion]
	if slot.Load() == nil {
		slot.Store(g.newLink(mover, victim, promotion))
	}
	return slot.Load()
}

func (g *grid) newLink(mover, victim int, promotion board.Role) *link {
	pieces := g.pieces
	k := &link{turn: pieces[mover].Color.Other()}
	if promotion != board.NoRole {
		pieces[mover].Role = promotion
	}
	if victim != noVictim {
		pieces[victim] = board.Piece{}
	}
	var armies [2]army
	for _, piece := range pieces {
		if piece.Role != board.NoRole {
			armies[piece.Color] += one(piece.Role)
		}
	}
	if armies[k.turn] == 0 {
		return k
	}
	material, swapped := materialOf(g.material.variant, armies[board.White], armies[board.Black])
	k.to = g.shelf.grid(material)
	if swapped {
		k.turn, k.flip = k.turn.Other(), otherEnd
	}
	for i, piece := range k.to.pieces[:k.to.runner+1] {
		if swapped {
			piece.Color = piece.Color.Other()
		}
		k.origins[i] = slices.Index(pieces[:], piece)
		pieces[k.origins[i]] = board.Piece{}
	}
	return k
}

func (k *link) carry(after *placement) (at placement) {
	for i := range at {
		at[i] = after[k.origins[i]] ^ k.flip
	}
	return at
}

// value is the worth of the move that leaves the pieces on these squares.
func (k *link) value(after *placement) value {
	if k.to == nil {
		return lossIn(1)
	}
	at := k.carry(after)
	return k.to.value(k.turn, &at).before()
}

// offer improves best with the move's worth for each of a set of squares, on which one of the pieces ends up.
func (k *link) offer(after placement, varying int, squares board.Bitboard, best *row) {
	switch {
	case squares == 0:
	case k.to == nil:
		offerValue(lossIn(1), squares, best)
	case k.origins[k.to.runner] == varying:
		at := k.carry(&after)
		index, y := k.to.locate(&at)
		values := k.to.row(k.turn, index)
		for ; squares != 0; squares = squares.Rest() {
			s := squares.First() & 63
			best[s] = best[s].or(values[y.square(s^k.flip)&63].before())
		}
	default:
		at, moved := k.carry(&after), slices.Index(k.origins[:], varying)
		for ; squares != 0; squares = squares.Rest() {
			s := squares.First() & 63
			at[moved] = s ^ k.flip
			best[s] = best[s].or(k.to.value(k.turn, &at).before())
		}
	}
}

func offerValue(v value, squares board.Bitboard, best *row) {
	for ; squares != 0; squares = squares.Rest() {
		s := squares.First() & 63
		best[s] = best[s].or(v)
	}
}

var noPromotion = []board.Role{board.NoRole}

// promotions lists what a piece may become on its next move from a square.
func (g *grid) promotions(piece board.Piece, from board.Square) []board.Role {
	if piece.Role == board.Pawn && from.Bit().Forward(piece.Color)&pawnRanks == 0 {
		return g.material.variant.Promotions()
	}
	return noPromotion
}

// exits values the exits of a row, and the games that are over. It gives the positions that have a value in best,
// and the state in which the analysis of the row begins.
func (g *grid) exits(turn board.Color, at *placement, occupied board.Bitboard, best *row) (valued board.Bitboard, start rowState) {
	if g.material.variant == board.Atomic {
		return g.atomicExits(turn, at, occupied, best)
	}
	quiet := g.captures(turn, at, occupied, best)
	valued = ^(occupied | quiet) | g.pushes(turn, at, occupied, quiet, best)
	stalemated := quiet &^ valued &^ g.mobile(turn, at, occupied)
	offerValue(winIn(0), stalemated, best)
	dead := g.dead(turn, at, quiet)
	return valued | stalemated, rowState{open: ^occupied, moving: quiet &^ dead, held: valued | dead}
}

// captures values the positions of an antichess row that have a capture, and returns the others: the quiet ones.
func (g *grid) captures(turn board.Color, at *placement, occupied board.Bitboard, best *row) (quiet board.Bitboard) {
	if g.allPawns() {
		quiet = g.survey(turn, at).stored
		for s := range (g.vacancies(occupied) &^ quiet).Squares() {
			position := g.position(turn, at, s)
			best[s] = g.shelf.bestMove(&position)
		}
		return quiet
	}
	quiet = ^occupied
	for i, piece := range g.pieces[:g.runner] {
		switch {
		case piece.Color == turn:
			quiet &^= g.capturesBy(i, at, occupied, best)
		case g.pieces[g.runner].Color == turn:
			if origins := attackers(g.pieces[g.runner], at[i], occupied) &^ occupied; origins != 0 {
				after := *at
				after[g.runner] = at[i]
				offerValue(g.link(g.runner, i, board.NoRole).value(&after), origins, best)
				quiet &^= origins
			}
		}
	}
	return quiet
}

// capturesBy offers the captures of a piece other than the runner, and returns the positions that have one.
func (g *grid) capturesBy(mover int, at *placement, occupied board.Bitboard, best *row) (capturing board.Bitboard) {
	piece := g.pieces[mover]
	attacked := attacks(piece, at[mover], occupied)
	for _, promotion := range g.promotions(piece, at[mover]) {
		for victim, target := range at[:g.runner] {
			if g.pieces[victim].Color != piece.Color && attacked.Has(target) {
				after, unblocked := *at, ^(occupied | path(at[mover], target))
				after[mover] = target
				g.link(mover, victim, promotion).offer(after, g.runner, unblocked, best)
				capturing |= unblocked
			}
		}
		if g.pieces[g.runner].Color != piece.Color {
			g.link(mover, g.runner, promotion).offer(*at, mover, attacked&^occupied, best)
			capturing |= attacked
		}
	}
	return capturing
}

// pushes offers the pawn moves of a row's quiet positions, and returns those that have one, legal or not. The runner is no pawn.
func (g *grid) pushes(turn board.Color, at *placement, occupied, quiet board.Bitboard, best *row) (pushing board.Bitboard) {
	for pawn, piece := range g.pieces[:g.pawns] {
		ahead := at[pawn].Bit().Forward(turn)
		if piece.Color != turn || ahead&occupied != 0 {
			continue
		}
		after, unblocked := *at, quiet&^ahead
		after[pawn] = ahead.First()
		for _, promotion := range g.promotions(piece, at[pawn]) {
			g.link(pawn, noVictim, promotion).offer(after, g.runner, unblocked, best)
		}
		pushing |= unblocked
		atHome := at[pawn].Bit().Forward(turn.Other())&pawnRanks == 0
		if far := ahead.Forward(turn); atHome && far&occupied == 0 {
			g.doubleStep(pawn, at, far.First(), unblocked&^far, best)
		}
	}
	return pushing
}

func (g *grid) doubleStep(pawn int, at *placement, to board.Square, unblocked board.Bitboard, best *row) {
	k := g.link(pawn, noVictim, board.NoRole)
	turn, passed := g.pieces[pawn].Color, (at[pawn]+to)/2
	enPassant := false
	for other, piece := range g.pieces[:g.pawns] {
		enPassant = enPassant || piece.Color != turn && attacks(piece, at[other], 0).Has(passed)
	}
	if !enPassant {
		after := *at
		after[pawn] = to
		k.offer(after, g.runner, unblocked, best)
		return
	}
	for s := range unblocked.Squares() {
		position := g.position(turn, at, s)
		position.Play(board.NewMove(at[pawn], to, board.NoRole))
		best[s] = best[s].or(g.shelf.value(&position).before())
	}
}
