package importer

import (
	"context"
	"slices"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// readWatkins walks the whole file, so that damage anywhere refuses it. Unlike the other readers it keeps no positions:
// a proof may have hundreds of millions, so they are staged from the mapped file a part at a time.
func readWatkins(ctx context.Context, im *run) error {
	file, err := watkins.Open(ctx, im.path)
	if err != nil {
		return err
	}
	im.release = file.Close
	survey, report, err := audit.AuditProof(ctx, file, file.Prolog(), im.Facts.Tables, im.space, func(positions board.Positions) { im.progress("reading", positions) })
	if err != nil {
		return err
	}
	rejectFindings(im, report)
	dest := im.addDestination(solution.Target{Line: rootOf(file.Prolog()), Winner: file.Winner()})
	im.storeParts = func(ctx context.Context) error { return storeWatkins(ctx, im, survey) }
	im.afterwards = func(ctx context.Context) error {
		err := inTurns(ctx, im, []board.Line{file.Prolog()}, func(l *facts.Ledger, line board.Line) { l.BackUpLine(line, file.Winner()) })
		if err != nil {
			return err
		}
		return reopen(ctx, im, dest, survey.Move)
	}
	return nil
}

// rootOf is the first position that a prolog's last move wins: the one before it, or earlier still if the defender had
// no choice on the way. So the proof after 1.e3 c6 2.Bb5 cxb5 3.b4 is that of 1.e3 c6.
func rootOf(prolog board.Line) board.Line {
	positions, plies := board.PositionsOn(prolog), max(len(prolog.Moves)-1, 0)
	for plies >= 2 && positions[plies-1].CountMoves() == 1 {
		plies -= 2
	}
	return board.Line{Start: prolog.Start, Moves: slices.Clone(prolog.Moves[:plies])}
}

func rejectFindings(im *run, report *watkins.Report) {
	if report.Unchecked > 0 {
		im.summary.reject("lines that end in tables which are not at hand (%s): run `lastpiece tablebase generate`, and import again",
			humanize.Comma(int64(report.Unchecked)))
	}
	rejectEach(im, report.Draws, "after %s, the 50-move rule draws: %s")
	rejectEach(im, report.Gaps, "after %s, the proof has a gap: %s")
}

func rejectEach(im *run, findings watkins.Findings, format string) {
	listed := findings.Listed[:min(len(findings.Listed), listedReasons)]
	for _, finding := range listed {
		im.summary.reject(format, finding.Line, finding.Flaw)
	}
	im.summary.Rejected += int64(findings.Total) - int64(len(listed))
}

// storeWatkins stages and stores the proof a part at a time. The audit has reported its flaws already.
func storeWatkins(ctx context.Context, im *run, survey *watkins.Survey) error {
	parts := &stagedParts{run: im}
	err := survey.EachMove(ctx, func(position board.Position, move board.Move) error {
		return parts.add(ctx, position.Key(), entry{move: move, clock: uint8(position.Clock()), tentative: true}, 0)
	})
	if err != nil {
		return err
	}
	return parts.store(ctx)
}
