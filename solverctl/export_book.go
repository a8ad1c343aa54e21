package solverctl

import (
	"context"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/solverctl/exchange"
)

func (w *Workbench) exportBook(ctx context.Context, target Target, to destination, options ExportOptions) (Exported, error) {
	if target.Line.Start.Variant() != board.Antichess {
		return Exported{}, exchange.ErrBookVariant
	}
	proof, _, err := w.replayStored(ctx, target, options.Progress)
	if err != nil {
		return Exported{}, err
	}
	outline, err := exchange.NewOutline(ctx, proof)
	if err != nil {
		return Exported{}, err
	}
	exported := Exported{Plies: proof.Plies, Positions: proof.Positions}
	err = w.withEasy(ctx, options.Trim, proof, outline, func(easy func(*board.Position) bool) error {
		return to(1, func(out io.Writer) error {
			omitted, err := exchange.WriteBook(ctx, out, outline, easy)
			if omitted > 0 {
				exported.Cut = fmt.Sprintf("Positions left out as easy: %s.", humanize.Comma(int64(omitted)))
			}
			return err
		})
	})
	return exported, err
}
