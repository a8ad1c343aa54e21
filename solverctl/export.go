package solverctl

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"lastpiece/board"
	"lastpiece/solverctl/exchange"
)

// ExportOptions choose what is exported.
type ExportOptions struct {
	Format Format
	// Depth cuts a study's lines this many plies below the target. Zero cuts only where Lichess's limits do.
	Depth board.Plies
	// Trim leaves out of a book or a study the ends that the prover finds in a moment.
	Trim bool
	// Split has ExportFile write as many studies as the solution needs: NAME.pgn, NAME-2.pgn and so on.
	Split bool
	// Progress, which may be nil, hears the number of positions so far.
	Progress func(positions int64)
}

// Exported says what an export holds.
type Exported struct {
	Plies     board.Plies
	Positions int64
	// Chapters are those of a study.
	Chapters []Chapter
	// Cut says what a study or a trimmed book leaves out, or is empty.
	Cut string
	// Files are those of a Split export.
	Files []string
}

// Lichess's limits on a study, within which an export keeps.
const (
	MaxChapters          = exchange.MaxChapters
	MaxChapterMoves      = exchange.MaxChapterMoves
	MaxChapterCharacters = exchange.MaxChapterCharacters
)

// A Chapter is one game of a study.
type Chapter = exchange.Chapter

// Export writes the solution below the target. With io.Discard it gives a preview.
func (w *Workbench) Export(ctx context.Context, target Target, out io.Writer, options ExportOptions) (Exported, error) {
	exported, _, err := w.export(ctx, target, toStream(out), options)
	return exported, err
}

// ExportFile is Export to a file, whole or not at all, and gzipped if its name ends in ".gz".
func (w *Workbench) ExportFile(ctx context.Context, target Target, path string, options ExportOptions) (Exported, error) {
	if err := CheckOutput(path); err != nil {
		return Exported{}, err
	}
	if options.Format == Book && strings.EqualFold(filepath.Ext(path), ".gz") {
		return Exported{}, fmt.Errorf("cannot write %s: no program reads a gzipped book", path)
	}
	if suffix := strings.ToLower(filepath.Ext(path)); options.Format == Watkins && (suffix == ".gz" || suffix == ".bz2") {
		return Exported{}, fmt.Errorf("cannot write %s: a Watkins proof is written plain, so leave out %s and run bzip2 on it", path, suffix)
	}
	exported, files, err := w.export(ctx, target, toFiles(path), options)
	for number := 1; options.Split && number <= files; number++ {
		exported.Files = append(exported.Files, numbered(path, number))
	}
	return exported, err
}

// export writes only what the checker has just replayed.
func (w *Workbench) export(ctx context.Context, target Target, to destination, options ExportOptions) (_ Exported, files int, _ error) {
	switch options.Format {
	case Study:
		return w.exportStudy(ctx, target, to, options)
	case Book:
		exported, err := w.exportBook(ctx, target, to, options)
		return exported, 1, err
	case Watkins:
		exported, err := w.exportWatkins(ctx, target, to, options)
		return exported, 1, err
	case Certificate:
		proof, _, err := w.replayStored(ctx, target, options.Progress)
		if err != nil {
			return Exported{}, 0, err
		}
		err = to(1, func(out io.Writer) error { return exchange.WriteCertificate(ctx, out, proof) })
		return Exported{Plies: proof.Plies, Positions: int64(proof.Positions)}, 1, err
	}
	return Exported{}, 0, fmt.Errorf("cannot export in the format %q", options.Format)
}
