package tablebase

import (
	"slices"

	"lastpiece/board"
)

// exits values the moves that end a phase, captures and pawn moves, for a whole row at a time.
type exits struct {
	grid *grid
	// byRule counts a move to a cursed position as a plain draw, so that it lends its depth to no real win.
	byRule bool
	links  [MostPieces][MostPieces + 1][board.King + 1]*link
}

const noVictim = MostPieces

// A link leads from one table to the table in which a kind of move ends.
type link struct {
	// to is nil when the move takes the last piece.
	to     *grid
	turn   board.Color
	flip   board.Square
	byRule bool
	// origins gives the index that each piece of the new table had before the move.
	origins [MostPieces]int
}

func (e *exits) link(mover, victim int, promotion board.Role) *link {
	if e.links[mover][victim][promotion] == nil {
		e.links[mover][victim][promotion] = e.newLink(mover, victim, promotion)
	}
	return e.links[mover][victim][promotion]
}

func (e *exits) newLink(mover, victim int, promotion board.Role) *link {
	pieces := e.grid.pieces
	k := &link{turn: pieces[mover].Color.Other(), byRule: e.byRule}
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
	material, swapped := materialOf(armies[board.White], armies[board.Black])
	k.to = e.grid.shelf.grid(material)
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

func (k *link) worth(v value) value {
	if k.byRule && v.heldByRule() {
		return drawn
	}
	return v.before()
}

// value is the worth of the move that leaves the pieces on these squares.
func (k *link) value(after *placement) value {
	if k.to == nil {
		return lossIn(1)
	}
	at := k.carry(after)
	return k.worth(k.to.value(k.turn, &at))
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
			best[s] = best[s].or(k.worth(values[y.square(s^k.flip)&63]))
		}
	default:
		at, moved := k.carry(&after), slices.Index(k.origins[:], varying)
		for ; squares != 0; squares = squares.Rest() {
			s := squares.First() & 63
			at[moved] = s ^ k.flip
			best[s] = best[s].or(k.worth(k.to.value(k.turn, &at)))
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
func promotions(piece board.Piece, from board.Square) []board.Role {
	if piece.Role == board.Pawn && from.Bit().Forward(piece.Color)&pawnRanks == 0 {
		return board.Antichess.Promotions()
	}
	return noPromotion
}

// captures values the positions of a row that have a capture, and returns the others: the quiet ones.
func (e *exits) captures(turn board.Color, at *placement, occupied board.Bitboard, best *row) (quiet board.Bitboard) {
	g := e.grid
	if g.allPawns() {
		quiet = g.survey(turn, at).quiet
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
			quiet &^= e.capturesBy(i, at, occupied, best)
		case g.pieces[g.runner].Color == turn:
			if origins := attackers(g.pieces[g.runner], at[i], occupied) &^ occupied; origins != 0 {
				after := *at
				after[g.runner] = at[i]
				offerValue(e.link(g.runner, i, board.NoRole).value(&after), origins, best)
				quiet &^= origins
			}
		}
	}
	return quiet
}

// capturesBy offers the captures of a piece other than the runner, and returns the positions that have one.
func (e *exits) capturesBy(mover int, at *placement, occupied board.Bitboard, best *row) (capturing board.Bitboard) {
	g := e.grid
	piece := g.pieces[mover]
	attacked := attacks(piece, at[mover], occupied)
	for _, promotion := range promotions(piece, at[mover]) {
		for victim, target := range at[:g.runner] {
			if g.pieces[victim].Color != piece.Color && attacked.Has(target) {
				after, unblocked := *at, ^(occupied | path(at[mover], target))
				after[mover] = target
				e.link(mover, victim, promotion).offer(after, g.runner, unblocked, best)
				capturing |= unblocked
			}
		}
		if g.pieces[g.runner].Color != piece.Color {
			e.link(mover, g.runner, promotion).offer(*at, mover, attacked&^occupied, best)
			capturing |= attacked
		}
	}
	return capturing
}

// pushes offers the pawn moves of a row's quiet positions, and returns those that have one. The runner is no pawn.
func (e *exits) pushes(turn board.Color, at *placement, occupied, quiet board.Bitboard, best *row) (pushing board.Bitboard) {
	g := e.grid
	for pawn, piece := range g.pieces[:g.pawns] {
		ahead := at[pawn].Bit().Forward(turn)
		if piece.Color != turn || ahead&occupied != 0 {
			continue
		}
		after, unblocked := *at, quiet&^ahead
		after[pawn] = ahead.First()
		for _, promotion := range promotions(piece, at[pawn]) {
			e.link(pawn, noVictim, promotion).offer(after, g.runner, unblocked, best)
		}
		pushing |= unblocked
		atHome := at[pawn].Bit().Forward(turn.Other())&pawnRanks == 0
		if far := ahead.Forward(turn); atHome && far&occupied == 0 {
			e.doubleStep(pawn, at, far.First(), unblocked&^far, best)
		}
	}
	return pushing
}

func (e *exits) doubleStep(pawn int, at *placement, to board.Square, unblocked board.Bitboard, best *row) {
	g, k := e.grid, e.link(pawn, noVictim, board.NoRole)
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
		best[s] = best[s].or(k.worth(g.shelf.value(&position)))
	}
}
