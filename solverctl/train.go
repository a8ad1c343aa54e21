package solverctl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"lastpiece/board"
	"lastpiece/enginepool/train"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/ucilines"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/tables"
)

// A Training says which net to train.
type Training struct {
	Variant board.Variant
	Output  string
	// LineFiles hold known wins to learn from.
	LineFiles []string
	Seed      uint64
}

// Train goes on until ctx is done. A new training starts from the options' net, if they have one.
func Train(ctx context.Context, training Training, options job.Options, watch func(train.Report)) (_ train.Report, err error) {
	options = options.WithDefaults()
	plan := train.Plan{
		Variant: training.Variant, Output: training.Output, Seed: training.Seed,
		From: options.Net, Threads: options.Threads, Memory: options.Memory,
	}
	for _, path := range training.LineFiles {
		lines, err := readLines(path, training.Variant)
		if err != nil {
			return train.Report{}, fmt.Errorf("%s: %w", path, err)
		}
		plan.Lines = append(plan.Lines, lines...)
	}
	folder, err := tables.Open(options.TableConfig())
	if err != nil {
		return train.Report{}, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	plan.Endgames = folder.Endgames()
	return plan.Run(ctx, watch)
}

func readLines(path string, variant board.Variant) ([]board.Line, error) {
	text, err := exchange.OpenText(path)
	if pathErr, named := errors.AsType[*fs.PathError](err); named {
		return nil, pathErr.Err
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = text.Close() }()
	return ucilines.Read(text, variant)
}
