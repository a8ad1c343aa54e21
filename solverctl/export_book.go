package solverctl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/solverctl/exchange"
)

// A destination has write fill the file of that number, counted from 1.
type destination func(number int, write func(io.Writer) error) error

func toStream(out io.Writer) destination {
	return func(number int, write func(io.Writer) error) error {
		if number > 1 {
			return errors.New("the solution needs several studies, and so a file name")
		}
		return write(out)
	}
}

func toFiles(path string) destination {
	return func(number int, write func(io.Writer) error) error {
		if err := CheckOutput(numbered(path, number)); err != nil {
			return err
		}
		return exchange.WriteWhole(numbered(path, number), write)
	}
}

// numbered gives "e3-2.pgn" for the second file of "e3.pgn".
func numbered(path string, number int) string {
	if number == 1 {
		return path
	}
	suffix := filepath.Ext(path)
	if strings.EqualFold(suffix, ".gz") {
		suffix = filepath.Ext(strings.TrimSuffix(path, suffix)) + suffix
	}
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, suffix), number, suffix)
}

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
	exported := Exported{Plies: proof.Plies, Positions: int64(proof.Positions)}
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
