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
	// Parts has ExportFile write a study that is too large for one upload as NAME-part1.pgn, NAME-part2.pgn and so on.
	Parts bool
	// Progress, which may be nil, hears the number of positions so far.
	Progress func(positions board.Positions)
}

// Exported says what an export holds.
type Exported struct {
	Plies     board.Plies
	Positions board.Positions
	// Chapters are those of all the Studies.
	Chapters []Chapter
	Studies  int
	// Cut says what a study or a trimmed book leaves out, or is empty.
	Cut string
	// Files are those of an export with Split or Parts.
	Files []string
	// LeftOver are the files that are named as if they were among those, and were not written now.
	LeftOver []string
}

// NeedsParts reports whether the first study, which is the fullest, is more than Lichess takes at a time.
func (e Exported) NeedsParts() bool {
	size := 0
	for _, chapter := range e.Chapters[:min(len(e.Chapters), MaxChapters)] {
		size += chapter.Bytes
	}
	return size > exchange.MaxUploadBytes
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
	return w.export(ctx, target, toStream(out), options)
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
	files := fileSet{path: path, inParts: options.Parts && options.Format == Study}
	exported, err := w.export(ctx, target, files.save, options)
	if err := files.drafts.Finish(err); err != nil {
		return Exported{}, err
	}
	if options.Format == Study && (options.Split || options.Parts) {
		exported.Files, exported.LeftOver = files.written, files.leftOver(options.Split)
	}
	return exported, nil
}

// export writes only what the checker has just replayed.
func (w *Workbench) export(ctx context.Context, target Target, to destination, options ExportOptions) (Exported, error) {
	switch options.Format {
	case Study:
		return w.exportStudy(ctx, target, to, options)
	case Book:
		return w.exportBook(ctx, target, to, options)
	case Watkins:
		return w.exportWatkins(ctx, target, to, options)
	case Certificate:
		proof, _, err := w.replayStored(ctx, target, options.Progress)
		if err != nil {
			return Exported{}, err
		}
		err = to(1, func(out io.Writer) error { return exchange.WriteCertificate(ctx, out, proof) })
		return Exported{Plies: proof.Plies, Positions: proof.Positions}, err
	}
	return Exported{}, fmt.Errorf("cannot export in the format %q", options.Format)
}
