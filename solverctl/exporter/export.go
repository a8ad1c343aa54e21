// Package exporter writes a proof, just replayed, in any format and whole or not at all.
package exporter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exchange/study"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

// An Exporter writes the solutions of one database.
type Exporter struct {
	Facts     *facts.Store
	Solutions *solution.Service
}

// Options choose what is exported.
type Options struct {
	Format format.Format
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
	// LeaveOut is the size from which a guide gives a win: its positions, each counted once for every line to it.
	// The longest lines go further. Zero is DefaultLeaveOut.
	LeaveOut board.Positions
	// Comment heads a guide, such as a credit.
	Comment string
	// Progress, which may be nil, hears the number of positions so far. Writing counts from 0 again.
	Progress func(positions board.Positions)
}

// Exported says what an export holds.
type Exported struct {
	Plies board.Plies
	// Positions are those that the file gives a move for, and Lines are a guide's.
	Positions board.Positions
	Lines     int
	// Chapters are those of all the Studies.
	Chapters []study.Chapter
	Studies  int
	// Cut says what a study or a trimmed book leaves out, or is empty.
	Cut string
	// Parts are set for a solution that is unfinished.
	Parts openwork.Parts
	// Warning says which program will not take the file or what is still open, or is empty.
	Warning string
	// Files are those of an export with Split or Parts.
	Files []string
	// LeftOver are the files that are named as if they were among those, and were not written now.
	LeftOver []string
}

// NeedsParts reports whether the first study, which is the fullest, is more than Lichess takes at a time.
func (e Exported) NeedsParts() bool {
	size := 0
	for _, chapter := range e.Chapters[:min(len(e.Chapters), study.MaxChapters)] {
		size += chapter.Bytes
	}
	return size > study.MaxUploadBytes
}

// Export writes the solution below the target.
func (w *Exporter) Export(ctx context.Context, target solution.Target, out io.Writer, options Options) (Exported, error) {
	return w.exportTo(ctx, target, ToStream(out), options)
}

// Preview says what ExportFile would write.
func (w *Exporter) Preview(ctx context.Context, target solution.Target, options Options) (Exported, error) {
	return w.exportTo(ctx, target, discard, options)
}

func (w *Exporter) exportTo(ctx context.Context, target solution.Target, to destination, options Options) (Exported, error) {
	space := spill.NewSpace(w.Facts.Limits)
	defer space.Close()
	return w.sourceOf(target, space).Export(ctx, to, options)
}

// ExportFile is Export to a file, whole or not at all, and gzipped if its name ends in ".gz".
func (w *Exporter) ExportFile(ctx context.Context, target solution.Target, path string, options Options) (Exported, error) {
	space := spill.NewSpace(w.Facts.Limits)
	defer space.Close()
	return w.sourceOf(target, space).ExportFile(ctx, path, options)
}

// A Source gives the proof that an export writes, and the name of its solution if it has one.
type Source struct {
	Target   solution.Target
	endgames enginepool.Endgames
	Replay   func(ctx context.Context, progress func(board.Positions)) (*verify.Proof, string, error)
	// openWork is nil for a proof that is not stored.
	openWork *openwork.Service
	// space, which may be nil, holds the proof.
	space *spill.Space
}

func (w *Exporter) sourceOf(target solution.Target, space *spill.Space) Source {
	return Source{target, w.Facts.Tables.Endgames(), func(ctx context.Context, progress func(board.Positions)) (*verify.Proof, string, error) {
		proof, solution, err := w.Solutions.ReplayStored(ctx, target, space, progress)
		if err != nil || solution.ID == 0 || solution.Root.End() != proof.Root() {
			return proof, "", err
		}
		return proof, solution.Name, nil
	}, &openwork.Service{Solutions: w.Solutions}, space}
}

// Check refuses at once what an export of the target would refuse after the work. The path may be empty.
func Check(target solution.Target, path string, kind format.Format) error {
	switch gzipped := strings.EqualFold(filepath.Ext(path), ".gz"); {
	case kind == format.Book && target.Line.Start.Variant() != board.Antichess:
		return exchange.ErrBookVariant
	case kind == format.Book && gzipped:
		return fmt.Errorf("cannot write %s: no program reads a gzipped book", path)
	case kind == format.Watkins && exchange.IsPackedName(path):
		return fmt.Errorf("cannot write %s: a Watkins proof is written plain, so leave out %s and run bzip2 on it", path, filepath.Ext(path))
	case kind == format.Watkins:
		if err := watkins.CanHold(target.Line, target.Winner); err != nil {
			return err
		}
	}
	if path == "" {
		return nil
	}
	return exchange.CheckOutput(path)
}

func (s Source) ExportFile(ctx context.Context, path string, options Options) (Exported, error) {
	if err := Check(s.Target, path, options.Format); err != nil {
		return Exported{}, err
	}
	files := fileSet{path: path, inParts: options.Parts && options.Format == format.Study, replace: options.Replace}
	exported, err := s.Export(ctx, files.save, options)
	if err := files.drafts.Finish(cmp.Or(err, files.checkReplaced())); err != nil {
		return Exported{}, err
	}
	if options.Format == format.Study && (options.Split || options.Parts) {
		exported.Files, exported.LeftOver = files.written, files.leftOver(options.Split)
	}
	return exported, nil
}

// Export writes no proof but one that the checker has just replayed.
func (s Source) Export(ctx context.Context, to destination, options Options) (Exported, error) {
	if err := Check(s.Target, "", options.Format); err != nil {
		return Exported{}, err
	}
	if options.Format == format.Guide && s.openWork != nil {
		return s.exportGuide(ctx, to, options)
	}
	proof, name, err := s.Replay(ctx, options.Progress)
	if errors.Is(err, solution.ErrNotProven) && s.openWork != nil {
		return s.exportClosed(ctx, to, options, err)
	} else if err != nil {
		return Exported{}, err
	}
	exported, count := Exported{Plies: proof.Plies, Positions: proof.Positions}, board.Counter(options.Progress)
	switch options.Format {
	case format.Study:
		err = s.writeStudy(ctx, proof, name, to, options, &exported)
	case format.Book:
		err = s.writeBook(ctx, proof, to, options, &exported)
	case format.Watkins:
		err = to(1, func(out io.Writer) error {
			return watkins.Write(ctx, out, s.space, s.Target.Line, s.Target.Winner, func(position board.Position) board.Move {
				count()
				win, _ := proof.Win(&position)
				return win.Move
			})
		})
	case format.Certificate:
		err = to(1, func(out io.Writer) error { return certificate.Write(ctx, out, countedProof{proof, count}) })
	default:
		err = fmt.Errorf("cannot export in the format %q", options.Format)
	}
	return exported, cmp.Or(s.space.Err(), err)
}

// A countedProof counts the wins that it yields.
type countedProof struct {
	*verify.Proof
	count func()
}

func (p countedProof) Wins() iter.Seq2[board.Key, proof.Win] {
	return func(yield func(board.Key, proof.Win) bool) {
		for key, win := range p.Proof.Wins() {
			if p.count(); !yield(key, win) {
				return
			}
		}
	}
}

func (s Source) writeStudy(ctx context.Context, proof *verify.Proof, name string, to destination, options Options, exported *Exported) error {
	return s.withEasy(ctx, options.Trim, proof, nil, func(easy func(*board.Position) bool) error {
		return writeStudies(ctx, proof, study.Options{Name: name, Prelude: s.Target.Line, Depth: options.Depth, Easy: easy}, options.Split, to, exported)
	})
}

// exportClosed writes a study of the replies that are proven. The other formats are for programs that take a file for a whole proof.
func (s Source) exportClosed(ctx context.Context, to destination, options Options, notProven error) (Exported, error) {
	parts, err := s.openWork.Parts(ctx, s.Target)
	switch {
	case err != nil || len(parts.Closed) == 0:
		return Exported{}, cmp.Or(err, notProven)
	case options.Format != format.Study || options.Trim:
		return Exported{}, fmt.Errorf("%w; export a proven reply by itself, or all of them as an untrimmed study; still open: %s", notProven, parts.OpenText())
	}
	closed, err := s.openWork.Replay(ctx, s.Target, parts, s.space, options.Progress)
	if err != nil {
		return Exported{}, err
	}
	exported := Exported{Plies: closed.Plies + board.Plies(len(parts.Fork.Moves)-len(s.Target.Line.Moves)), Positions: closed.Positions(), Parts: parts}
	err = writeStudies(ctx, closed, study.Options{Prelude: parts.Fork, Open: parts.Open, Depth: options.Depth}, options.Split, to, &exported)
	exported.Warning = parts.LeftOut()
	return exported, cmp.Or(s.space.Err(), err)
}

func writeStudies(ctx context.Context, of exchange.Solution, how study.Options, several bool, to destination, exported *Exported) (err error) {
	var summary study.Summary
	if several {
		summary, err = study.WriteSeveral(ctx, of, how, to)
	} else {
		err = to(1, func(out io.Writer) error {
			summary, err = study.Write(ctx, out, of, how)
			return err
		})
	}
	exported.Chapters, exported.Studies, exported.Cut = summary.Chapters, summary.Studies, summary.Omissions()
	return err
}

// verifiedPlies is the longest line, from the start of the game, that the Verify of tolius's Solver accepts.
const verifiedPlies = 150

func (s Source) writeBook(ctx context.Context, proof *verify.Proof, to destination, options Options, exported *Exported) error {
	outline, err := exchange.NewOutline(ctx, proof, s.space)
	if err != nil {
		return err
	}
	if plies := len(s.Target.Line.Moves) + int(proof.Plies); plies > verifiedPlies {
		exported.Warning = fmt.Sprintf("The longest line has %d plies, and the Solver's Verify rejects a book deeper than %d.", plies, verifiedPlies)
	}
	return s.withEasy(ctx, options.Trim, proof, outline, func(easy func(*board.Position) bool) error {
		return to(1, func(out io.Writer) error {
			omitted, err := exchange.WriteSolution(ctx, out, outline, easy)
			if omitted > 0 {
				exported.Cut = fmt.Sprintf("Positions left out as easy: %s.", humanize.Comma(int64(omitted)))
			}
			return err
		})
	})
}
