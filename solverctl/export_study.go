package solverctl

import (
	"context"
	"io"

	"lastpiece/board"
	"lastpiece/solverctl/exchange"
)

func (w *Workbench) exportStudy(ctx context.Context, target Target, to destination, options ExportOptions) (Exported, error) {
	proof, solution, err := w.replayStored(ctx, target, options.Progress)
	if err != nil {
		return Exported{}, err
	}
	study := exchange.Study{Prelude: target.Line, Depth: options.Depth}
	if solution.ID != 0 && solution.Root.End() == proof.Root() {
		study.Name = solution.Name
	}
	var summary exchange.StudySummary
	err = w.withEasy(ctx, options.Trim, proof, nil, func(easy func(*board.Position) bool) (err error) {
		if study.Easy = easy; options.Split {
			summary, err = exchange.WriteStudies(ctx, proof, study, to)
			return err
		}
		return to(1, func(out io.Writer) error {
			summary, err = exchange.WriteStudy(ctx, out, proof, study)
			return err
		})
	})
	return Exported{Plies: proof.Plies, Positions: proof.Positions, Chapters: summary.Chapters, Studies: summary.Studies, Cut: summary.Omissions()}, err
}
