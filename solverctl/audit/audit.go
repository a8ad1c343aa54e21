// Package audit reports on and browses someone's proof. It stores nothing and proves nothing.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exchange/study"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/tables"
)

// An Audit is a report on someone's proof. It proves nothing: Import and VerifyFile do.
type Audit struct {
	*watkins.Report
	Format format.Format
	name   string
}

// Options choose what is audited. The zero value is the whole proof.
type Options struct {
	// Below, unless nil, gives the line to a part of the proof, from the position at which the proof's lines start.
	Below func(start board.Position) (board.Line, error)
	// Progress, which may be nil, hears the number of positions so far.
	Progress func(positions board.Positions)
}

// File reports on a Watkins proof or a certificate. It needs no database. Endings that a Watkins proof leaves to
// tables are played out with those of the options.
func File(ctx context.Context, path string, options job.Options, asked Options) (_ Audit, err error) {
	space := spill.NewSpace(options.SpillLimits(path))
	defer space.Close()
	file, format, err := openForAudit(ctx, path, space, asked.Progress)
	if err != nil {
		return Audit{}, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	line := file.Prolog()
	if asked.Below != nil {
		if line, err = asked.Below(line.Start); err != nil {
			return Audit{}, err
		}
	}
	tables, err := tables.Open(options.TableConfig())
	if err != nil {
		return Audit{}, err
	}
	defer func() { err = errors.Join(err, tables.Close()) }()
	_, report, err := AuditProof(ctx, file, line, tables, space, asked.Progress)
	if err != nil {
		return Audit{}, fmt.Errorf("%s: %w", path, err)
	}
	return Audit{report, format, SourceName(path)}, nil
}

func AuditProof(ctx context.Context, file *watkins.File, line board.Line, tables *tables.Folder, space *spill.Space, progress func(positions board.Positions)) (*watkins.Survey, *watkins.Report, error) {
	survey, err := file.Survey(ctx, line, tables.Endgames(), space, func(walked watkins.Size) {
		if progress != nil {
			progress(board.Positions(walked))
		}
	})
	if err != nil {
		return nil, nil, err
	}
	report, err := survey.Audit(ctx)
	return survey, report, cmp.Or(space.Err(), err)
}

// openForAudit goes by what a file holds, not by its name. Only a certificate says what it is.
func openForAudit(ctx context.Context, path string, space *spill.Space, progress func(board.Positions)) (*watkins.File, format.Format, error) {
	// Reading a database as a file would cost the process SQLite's locks on it.
	if db.IsDatabase(path) || db.IsLog(path) {
		return nil, "", fmt.Errorf("%s: not a Watkins proof or a certificate; to audit a solution in a database, export a certificate", path)
	}
	certificateValue, err := certificate.Load(ctx, path, space, progress)
	if errors.Is(err, certificate.ErrNotCertificate) {
		if kind, _ := format.OfFile(path); kind == format.Book || kind == format.Study || kind == format.Guide || kind == format.Database {
			return nil, "", fmt.Errorf("%s: not a Watkins proof or a certificate; to audit a book or a study, import it and export a certificate", path)
		}
		file, err := watkins.Open(ctx, path)
		if errors.Is(err, watkins.ErrDamaged) && !watkins.HasName(path) {
			return nil, "", fmt.Errorf("%s: not a certificate, and %w", path, err)
		} else if err != nil {
			return nil, "", fmt.Errorf("%s: %w", path, err)
		}
		return file, format.Watkins, nil
	} else if err != nil {
		return nil, "", err
	}
	defer certificateValue.Free()
	moves, count := certificateValue.Reader(), board.Counter(progress)
	file, err := watkins.Build(ctx, space, board.Line{Start: certificateValue.Root}, certificateValue.Winner,
		func(position board.Position) board.Move {
			count()
			return moves.Move(&position)
		})
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return file, format.Certificate, nil
}

// WriteStudy writes the longest lines and the findings as PGN, and counts its chapters.
func (a Audit) WriteStudy(out io.Writer) (chapters int, err error) {
	return study.WriteAudit(out, a.name, a.Report)
}

// SaveStudy is WriteStudy to a file, whole or not at all.
func (a Audit) SaveStudy(path string) (chapters int, err error) {
	err = exchange.WriteOutput(path, func(out io.Writer) error {
		chapters, err = a.WriteStudy(out)
		return err
	})
	return chapters, err
}
