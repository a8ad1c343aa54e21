package solverctl

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/verify"
)

// piecePositions bounds the memory of an import, and how long it keeps other writers waiting.
const piecePositions = 1 << 13

// readWatkins walks the whole file, so that damage anywhere refuses it. Unlike the other readers it keeps no positions:
// a proof may have hundreds of millions, so they go from the mapped file to the proof gate in pieces.
func (im *importer) readWatkins(ctx context.Context) error {
	file, err := watkins.Open(ctx, im.path)
	if err != nil {
		return err
	}
	im.release = file.Close
	survey, report, err := auditProof(ctx, file, file.Prolog(), im.tables, func(positions board.Positions) { im.progress("reading", positions) })
	if err != nil {
		return err
	}
	im.rejectFindings(report)
	home := im.home(Target{Line: rootOf(file.Prolog()), Winner: file.Winner()})
	im.pieces = func(ctx context.Context) error {
		return survey.Deal(ctx, piecePositions, func(position board.Position, strategy enginepool.Strategy) (watkins.Kept, error) {
			return im.keepPiece(ctx, position, strategy)
		})
	}
	im.afterwards = func(ctx context.Context) error {
		err := inTurns(ctx, im, []board.Line{file.Prolog()}, func(l *ledger, line board.Line) { l.backUpLine(line, file.Winner()) })
		if err != nil {
			return err
		}
		return im.reopen(ctx, home, survey.Move)
	}
	return nil
}

// rootOf is the first position that a prolog's last move wins: the one before it, or earlier still if the defender had
// no choice on the way. So the proof after 1.e3 c6 2.Bb5 cxb5 3.b4 is that of 1.e3 c6.
func rootOf(prolog board.Line) board.Line {
	positions, plies := positionsOn(prolog), max(len(prolog.Moves)-1, 0)
	for plies >= 2 && positions[plies-1].CountMoves() == 1 {
		plies -= 2
	}
	return board.Line{Start: prolog.Start, Moves: slices.Clone(prolog.Moves[:plies])}
}

func (im *importer) rejectFindings(report *watkins.Report) {
	if report.Unchecked > 0 {
		im.summary.reject("lines that end in tables which are not at hand (%s): run `lastpiece tablebase generate`, and import again",
			humanize.Comma(int64(report.Unchecked)))
	}
	im.rejectEach(report.Draws, "after %s, the 50-move rule draws: %s")
	im.rejectEach(report.Gaps, "after %s, the proof has a gap: %s")
}

func (im *importer) rejectEach(findings watkins.Findings, format string) {
	listed := findings.Listed[:min(len(findings.Listed), listedReasons)]
	for _, finding := range listed {
		im.summary.reject(format, finding.Line, finding.Flaw)
	}
	im.summary.Rejected += int64(findings.Total) - int64(len(listed))
}

// keepPiece is the watkins.Keeper of an import.
func (im *importer) keepPiece(ctx context.Context, position board.Position, strategy enginepool.Strategy) (watkins.Kept, error) {
	before := make(map[board.Key]board.Plies, len(strategy))
	err := im.store.View(ctx, func(tx *db.Tx) error {
		tx.WinsAt(slices.Collect(maps.Keys(strategy)), func(key board.Key, ws []db.Win) {
			if win, proven := wins(ws).best(db.Proven, 0); proven {
				before[key] = win.Plies
			}
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	proof, err := im.proofGate(ctx, board.Line{Start: position}, position.Turn(), strategy)
	if _, rejected := errors.AsType[*verify.Rejection](err); rejected {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	counts := &im.summary
	for key, win := range proof.StoredWins() {
		switch plies, known := before[key]; {
		case !known:
			counts.New++
		case win.Plies < plies:
			counts.Better++
		default:
			counts.Known++
		}
	}
	im.progress("storing", counts.New+counts.Better+counts.Known)
	return proof, nil
}
