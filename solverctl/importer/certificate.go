package importer

import (
	"context"
	"errors"

	"lastpiece/board"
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
	proof, err := verify.Check(ctx, verify.Task{Root: certificate.Root, Winner: certificate.Winner, Strategy: certificate, Space: im.space, Progress: reading})
	if err == nil {
		proof.Free()
		defer certificate.Free()
	}
	if rejection, rejected := errors.AsType[*verify.Rejection](err); err != nil && (!rejected || rejection.Fault != verify.FiftyMoves) {
		return err
	}
	if certificate.Root.Outcome() != board.Ongoing {
		return err
	}
	root := board.Line{Start: certificate.Root}
	dest := im.addDestination(solution.Target{Line: root, Winner: certificate.Winner})
	if err != nil {
		im.afterwards = func(ctx context.Context) error {
			return reopen(ctx, im, dest, func(line board.Line) (board.Move, error) { return certificate.Move(new(line.End())), nil })
		}
	}
	return im.stage(ctx, dest, func(position *board.Position, line board.Line) (fileMove, bool, error) {
		move := certificate.Move(position)
		if move == board.NoMove {
			return fileMove{}, false, &verify.Rejection{Fault: verify.NoMove, Line: line.Then(), Reason: "the game goes on, and no winning move is given"}
		}
		return fileMove{move: move}, true, nil
	})
}
