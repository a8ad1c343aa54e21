package solverctl

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/verify"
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
	// Replace lets Split and Parts overwrite files other than the one that was named.
	Replace bool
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
	// Warning says which program will not take the file, or is empty.
	Warning string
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
	return w.sourceOf(target).export(ctx, toStream(out), options)
}

// ExportFile is Export to a file, whole or not at all, and gzipped if its name ends in ".gz".
func (w *Workbench) ExportFile(ctx context.Context, target Target, path string, options ExportOptions) (Exported, error) {
	return w.sourceOf(target).exportFile(ctx, path, options)
}

// A source gives the proof that an export writes, and the name of its solution if it has one.
type source struct {
	target   Target
	endgames enginepool.Endgames
	replay   func(ctx context.Context, progress func(board.Positions)) (*verify.Proof, string, error)
}

func (w *Workbench) sourceOf(target Target) source {
	return source{target, w.tables.endgames(), func(ctx context.Context, progress func(board.Positions)) (*verify.Proof, string, error) {
		proof, solution, err := w.replayStored(ctx, target, progress)
		if err != nil || solution.ID == 0 || solution.Root.End() != proof.Root() {
			return proof, "", err
		}
		return proof, solution.Name, nil
	}}
}

// CheckExport refuses at once what an export of the target would refuse after the work. The path may be empty.
func CheckExport(target Target, path string, format Format) error {
	switch gzipped := strings.EqualFold(filepath.Ext(path), ".gz"); {
	case format == Book && target.Line.Start.Variant() != board.Antichess:
		return exchange.ErrBookVariant
	case format == Book && gzipped:
		return fmt.Errorf("cannot write %s: no program reads a gzipped book", path)
	case format == Watkins && IsPackedName(path):
		return fmt.Errorf("cannot write %s: a Watkins proof is written plain, so leave out %s and run bzip2 on it", path, filepath.Ext(path))
	case format == Watkins:
		if err := watkins.CanHold(target.Line, target.Winner); err != nil {
			return err
		}
	}
	if path == "" {
		return nil
	}
	return CheckOutput(path)
}

func (s source) exportFile(ctx context.Context, path string, options ExportOptions) (Exported, error) {
	if err := CheckExport(s.target, path, options.Format); err != nil {
		return Exported{}, err
	}
	files := fileSet{path: path, inParts: options.Parts && options.Format == Study, replace: options.Replace}
	exported, err := s.export(ctx, files.save, options)
	if err := files.drafts.Finish(cmp.Or(err, files.checkReplaced())); err != nil {
		return Exported{}, err
	}
	if options.Format == Study && (options.Split || options.Parts) {
		exported.Files, exported.LeftOver = files.written, files.leftOver(options.Split)
	}
	return exported, nil
}

// export writes only what the checker has just replayed.
func (s source) export(ctx context.Context, to destination, options ExportOptions) (Exported, error) {
	if err := CheckExport(s.target, "", options.Format); err != nil {
		return Exported{}, err
	}
	proof, name, err := s.replay(ctx, options.Progress)
	if err != nil {
		return Exported{}, err
	}
	exported := Exported{Plies: proof.Plies, Positions: proof.Positions}
	switch options.Format {
	case Study:
		err = s.writeStudy(ctx, proof, name, to, options, &exported)
	case Book:
		err = s.writeBook(ctx, proof, to, options, &exported)
	case Watkins:
		err = to(1, func(out io.Writer) error {
			return watkins.Write(ctx, out, s.target.Line, s.target.Winner, func(position board.Position) board.Move {
				win, _ := proof.Win(&position)
				return win.Move
			})
		})
	case Certificate:
		err = to(1, func(out io.Writer) error { return exchange.WriteCertificate(ctx, out, proof) })
	default:
		err = fmt.Errorf("cannot export in the format %q", options.Format)
	}
	return exported, err
}

func (s source) writeStudy(ctx context.Context, proof *verify.Proof, name string, to destination, options ExportOptions, exported *Exported) error {
	var summary exchange.StudySummary
	err := s.withEasy(ctx, options.Trim, proof, nil, func(easy func(*board.Position) bool) (err error) {
		study := exchange.Study{Name: name, Prelude: s.target.Line, Depth: options.Depth, Easy: easy}
		if options.Split {
			summary, err = exchange.WriteStudies(ctx, proof, study, to)
			return err
		}
		return to(1, func(out io.Writer) error {
			summary, err = exchange.WriteStudy(ctx, out, proof, study)
			return err
		})
	})
	exported.Chapters, exported.Studies, exported.Cut = summary.Chapters, summary.Studies, summary.Omissions()
	return err
}

// verifiedPlies is the longest line, from the start of the game, that the Verify of tolius's Solver accepts.
const verifiedPlies = 150

func (s source) writeBook(ctx context.Context, proof *verify.Proof, to destination, options ExportOptions, exported *Exported) error {
	outline, err := exchange.NewOutline(ctx, proof)
	if err != nil {
		return err
	}
	if plies := len(s.target.Line.Moves) + int(proof.Plies); plies > verifiedPlies {
		exported.Warning = fmt.Sprintf("The longest line has %d plies, and the Solver's Verify rejects a book deeper than %d.", plies, verifiedPlies)
	}
	return s.withEasy(ctx, options.Trim, proof, outline, func(easy func(*board.Position) bool) error {
		return to(1, func(out io.Writer) error {
			omitted, err := exchange.WriteBook(ctx, out, outline, easy)
			if omitted > 0 {
				exported.Cut = fmt.Sprintf("Positions left out as easy: %s.", humanize.Comma(int64(omitted)))
			}
			return err
		})
	})
}
