package solverctl

import (
	"context"
	"errors"
	"fmt"
	"io"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/watkins"
)

// The parts of an audit.
type (
	// ProofFindings are lines of a proof that do not win.
	ProofFindings = watkins.Findings
)

// An Audit is a report on someone's proof. It proves nothing: Import and VerifyFile do.
type Audit struct {
	*watkins.Report
	Format Format
	name   string
}

// AuditOptions choose what is audited. The zero value is the whole proof.
type AuditOptions struct {
	// Below, unless nil, gives the line to a part of the proof, from the position at which the proof's lines start.
	Below func(start board.Position) (board.Line, error)
	// Progress, which may be nil, hears the number of positions so far.
	Progress func(positions board.Positions)
}

// AuditFile reports on a Watkins proof or a certificate. It needs no database. Endings that a Watkins proof leaves to
// tables are played out with those of the options.
func AuditFile(ctx context.Context, path string, options Options, asked AuditOptions) (_ Audit, err error) {
	file, format, err := openForAudit(ctx, path)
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
	tables, err := openTables(options)
	if err != nil {
		return Audit{}, err
	}
	defer func() { err = errors.Join(err, tables.close()) }()
	_, report, err := auditProof(ctx, file, line, tables, asked.Progress)
	if err != nil {
		return Audit{}, fmt.Errorf("%s: %w", path, err)
	}
	return Audit{report, format, sourceName(path)}, nil
}

func auditProof(ctx context.Context, file *watkins.File, line board.Line, tables *tables, progress func(positions board.Positions)) (*watkins.Survey, *watkins.Report, error) {
	survey, err := file.Survey(ctx, line, tables.endgames(), func(walked watkins.Size) {
		if progress != nil {
			progress(board.Positions(walked))
		}
	})
	if err != nil {
		return nil, nil, err
	}
	report, err := survey.Audit(ctx)
	return survey, report, err
}

// openForAudit goes by what a file holds, not by its name. Only a certificate says what it is.
func openForAudit(ctx context.Context, path string) (*watkins.File, Format, error) {
	// Reading a database as a file would cost the process SQLite's locks on it.
	if db.IsDatabase(path) || db.IsLog(path) {
		return nil, "", fmt.Errorf("%s: not a Watkins proof or a certificate; to audit a solution in a database, export a certificate", path)
	}
	certificate, err := exchange.LoadCertificate(ctx, path)
	if errors.Is(err, exchange.ErrNotCertificate) {
		if kind, _ := formatOfFile(path); kind == Book || kind == Study || kind == Database {
			return nil, "", fmt.Errorf("%s: not a Watkins proof or a certificate; to audit a book or a study, import it and export a certificate", path)
		}
		file, err := watkins.Open(ctx, path)
		if errors.Is(err, watkins.ErrDamaged) && !watkins.HasName(path) {
			return nil, "", fmt.Errorf("%s: not a certificate, and %w", path, err)
		} else if err != nil {
			return nil, "", fmt.Errorf("%s: %w", path, err)
		}
		return file, Watkins, nil
	} else if err != nil {
		return nil, "", err
	}
	file, err := watkins.Build(ctx, board.Line{Start: certificate.Root}, certificate.Winner,
		func(position board.Position) board.Move { return certificate.Strategy[position.Key()] })
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return file, Certificate, nil
}

// WriteStudy writes the longest lines and the findings as PGN, and counts its chapters.
func (a Audit) WriteStudy(out io.Writer) (chapters int, err error) {
	return exchange.WriteAuditStudy(out, a.name, a.Report)
}

// SaveStudy is WriteStudy to a file, whole or not at all.
func (a Audit) SaveStudy(path string) (chapters int, err error) {
	err = writeOutput(path, func(out io.Writer) error {
		chapters, err = a.WriteStudy(out)
		return err
	})
	return chapters, err
}
