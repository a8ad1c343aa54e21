package solverctl

import (
	"context"
	"io"

	"lastpiece/board"
	"lastpiece/solverctl/exchange/watkins"
)

// exportWatkins plays endings out, so that the file needs no tables.
func (w *Workbench) exportWatkins(ctx context.Context, target Target, to destination, options ExportOptions) (Exported, error) {
	if err := watkins.CanHold(target.Line, target.Winner); err != nil {
		return Exported{}, err
	}
	proof, _, err := w.replayStored(ctx, target, options.Progress)
	if err != nil {
		return Exported{}, err
	}
	choose := func(position board.Position) board.Move {
		win, _ := proof.Win(&position)
		return win.Move
	}
	err = to(1, func(out io.Writer) error { return watkins.Write(ctx, out, target.Line, target.Winner, choose) })
	return Exported{Plies: proof.Plies, Positions: proof.Positions}, err
}
