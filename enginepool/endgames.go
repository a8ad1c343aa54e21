package enginepool

import (
	"context"

	"lastpiece/board"
)

// Endgames answers for positions with few pieces. It is safe for concurrent use.
type Endgames interface {
	// MaxPieces is the most pieces that any table at hand covers, or 0 with no tables. It grows as tables arrive.
	MaxPieces() int
	// Probe gives the value of a position for the side to move, at the position's clock.
	// At clock 0 it is cheap enough for the leaves of a search.
	Probe(position *board.Position) Ending
	// WinningMoves lists the moves that keep the fastest win that the position's clock allows.
	// It is empty unless Probe says EndingWin and the game goes on.
	WinningMoves(position *board.Position) []board.Move
	// WithContext gives the same tables, whose slow probes give up when ctx ends. Such a probe says EndingUnknown,
	// as if its table were missing, so a caller that blames or stores a missing table must look at ctx first.
	WithContext(ctx context.Context) Endgames
}

// EndgamesWithContext is WithContext for tables that may be nil.
func EndgamesWithContext(ctx context.Context, endgames Endgames) Endgames {
	if endgames == nil {
		return nil
	}
	return endgames.WithContext(ctx)
}

// An Ending is a table's value of a position.
type Ending struct {
	Result EndingResult
	// Plies is the depth to win: within the 50-move rule for a win or a loss, and without it for a cursed or blessed one.
	Plies board.Plies
}

// An EndingResult is for the side to move.
type EndingResult uint8

// A missing table gives EndingUnknown, never EndingDraw.
const (
	EndingUnknown EndingResult = iota
	EndingWin
	EndingLoss
	EndingDraw
	EndingCursedWin
	EndingBlessedLoss
)

// String gives the word that `tablebase probe` prints.
func (r EndingResult) String() string {
	return [...]string{"unknown", "win", "loss", "draw", "cursed-win", "blessed-loss"}[r]
}
