package solverctl

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/verify"
)

// A Format is a kind of export.
type Format string

// The formats.
const (
	Certificate Format = "certificate"
	Study       Format = "pgn"
)

// ExportOptions choose what is exported.
type ExportOptions struct {
	Format Format
	// Depth cuts a study's lines this many plies below the target. Zero cuts only where Lichess's limits do.
	Depth board.Plies
	// Progress, which may be nil, hears the number of positions so far.
	Progress func(positions int64)
}

// Exported says what an export holds.
type Exported struct {
	Plies     board.Plies
	Positions int64
	// Chapters are those of a study.
	Chapters []Chapter
	// Cut says what a study leaves out, or is empty.
	Cut string
}

// A Chapter is one game of a study.
type Chapter = exchange.Chapter

// Export writes the solution below the target. With io.Discard it gives a preview.
func (w *Workbench) Export(ctx context.Context, target Target, out io.Writer, options ExportOptions) (Exported, error) {
	return w.export(ctx, target, options,
		func(proof *verify.Proof) error { return exchange.WriteCertificate(ctx, out, proof) },
		func(proof *verify.Proof, study exchange.Study) (exchange.StudySummary, error) {
			return exchange.WriteStudy(ctx, out, proof, study)
		})
}

// ExportFile is Export to a file, whole or not at all, and gzipped if its name ends in ".gz".
func (w *Workbench) ExportFile(ctx context.Context, target Target, path string, options ExportOptions) (Exported, error) {
	if err := CheckOutput(path); err != nil {
		return Exported{}, err
	}
	return w.export(ctx, target, options,
		func(proof *verify.Proof) error { return exchange.SaveCertificate(ctx, path, proof) },
		func(proof *verify.Proof, study exchange.Study) (exchange.StudySummary, error) {
			return exchange.SaveStudy(ctx, path, proof, study)
		})
}

// CheckOutput refuses a path that is in no folder, is a folder, or is any Lastpiece database. Every export to a file
// asks it; a caller may ask too, before long work.
func CheckOutput(path string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	if existing, err := os.Stat(path); err == nil && existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	if db.IsDatabase(path) {
		return fmt.Errorf("cannot write %s: that would overwrite a Lastpiece database", path)
	}
	return nil
}

// export writes only what the checker has just replayed.
func (w *Workbench) export(ctx context.Context, target Target, options ExportOptions,
	writeCertificate func(*verify.Proof) error, writeStudy func(*verify.Proof, exchange.Study) (exchange.StudySummary, error),
) (Exported, error) {
	if options.Format != Certificate && options.Format != Study {
		return Exported{}, fmt.Errorf("cannot export in the format %q", options.Format)
	}
	proof, solution, err := w.replayStored(ctx, target, options.Progress)
	if err != nil {
		return Exported{}, err
	}
	exported := Exported{Plies: proof.Plies, Positions: int64(proof.Positions)}
	if options.Format == Certificate {
		return exported, writeCertificate(proof)
	}
	study := exchange.Study{Prelude: target.Line, Depth: options.Depth}
	if solution.ID != 0 && solution.Root.End() == proof.Root() {
		study.Name = solution.Name
	}
	summary, err := writeStudy(proof, study)
	exported.Chapters, exported.Cut = summary.Chapters, summary.Omissions()
	return exported, err
}
