package importer

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

// readCertificate refuses what `verify` rejects, since a missing line cannot be told from a cut file. A draw by the
// 50-move rule is the exception: proofs from elsewhere ignore that rule, and the rest of them is worth having.
func readCertificate(ctx context.Context, im *run) error {
	reading := func(positions board.Positions) { im.progress("reading", positions) }
	certificate, err := certificate.Load(ctx, im.path, im.space, reading)
	if err != nil {
		return err
	}
	passed := spill.NewArray[passedMove](im.space)
	checked, err := verify.Check(ctx, verify.Task{
		Root: certificate.Root, Winner: certificate.Winner, Strategy: certificate.Reader(), Space: im.space,
		Progress: func(positions board.Positions) { im.progress("checking", positions) },
		Passed: func(key board.Key, win proof.Win) {
			passed.Append(passedMove{key, win.Move, uint8(board.ClockLimit - win.DTZ)})
		},
	})
	if rejection, rejected := errors.AsType[*verify.Rejection](err); err != nil && (!rejected || rejection.Fault != verify.FiftyMoves) {
		return err
	}
	if certificate.Root.Outcome() != board.Ongoing {
		return err
	}
	root := board.Line{Start: certificate.Root}
	dest := im.addDestination(solution.Target{Line: root, Winner: certificate.Winner})
	if err == nil {
		checked.Free()
		defer certificate.Free()
		if checked.Plies < board.MaxLinePlies {
			im.storeParts = func(ctx context.Context) error { return storePassed(ctx, im, passed) }
			return nil
		}
	} else {
		im.afterwards = func(ctx context.Context) error {
			return reopen(ctx, im, dest, func(line board.Line) (board.Move, error) { return certificate.Move(new(line.End())), nil })
		}
	}
	passed.Free()
	return im.stage(ctx, dest, func(position *board.Position, line board.Line) (fileMove, bool, error) {
		move := certificate.Move(position)
		if move == board.NoMove {
			return fileMove{}, false, &verify.Rejection{Fault: verify.NoMove, Line: line.Then(), Reason: "the game goes on, and no winning move is given"}
		}
		return fileMove{move: move}, true, nil
	})
}

// A passedMove has been replayed, and holds up to its clock.
type passedMove struct {
	key   board.Key
	move  board.Move
	clock uint8
}

// storePassed takes the moves of a sound certificate, each after those below it.
func storePassed(ctx context.Context, im *run, passed *spill.Array[passedMove]) error {
	probe, err := im.tableProbe(ctx)
	if err != nil {
		return err
	}
	parts := &stagedParts{run: im}
	for _, next := range passed.All() {
		// A quarter of a certificate is endings, which need no fact. The replay decides on those that the clock may draw.
		if ending := probe(new(next.key.Position())); ending.Result == enginepool.EndingWin && board.Plies(next.clock)+ending.Plies <= board.ClockLimit {
			continue
		}
		if err := parts.add(ctx, next.key, entry{move: next.move, clock: next.clock}); err != nil {
			return err
		}
	}
	return parts.store(ctx)
}
