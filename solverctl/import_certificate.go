package solverctl

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/verify"
)

// readCertificate refuses what `verify` rejects, since a missing line cannot be told from a cut file. A draw by the
// 50-move rule is the exception: proofs from elsewhere ignore that rule, and the rest of them is worth having.
func (im *importer) readCertificate(ctx context.Context) error {
	certificate, err := exchange.LoadCertificate(ctx, im.path)
	if err != nil {
		return err
	}
	_, err = verify.Check(ctx, verify.Task{
		Root: certificate.Root, Winner: certificate.Winner, Strategy: verify.Moves(certificate.Strategy),
		Progress: func(reached board.Positions) { im.progress("reading", reached) },
	})
	if rejection, rejected := errors.AsType[*verify.Rejection](err); err != nil && (!rejected || rejection.Fault != verify.FiftyMoves) {
		return err
	}
	if certificate.Root.Outcome() != board.Ongoing {
		return err
	}
	root := board.Line{Start: certificate.Root}
	home := im.home(Target{Line: root, Winner: certificate.Winner})
	if err != nil {
		im.afterwards = func(ctx context.Context) error {
			return im.reopen(ctx, home, func(line board.Line) (board.Move, error) { return certificate.Strategy[new(line.End()).Key()], nil })
		}
	}
	return im.walk(ctx, home, func(position *board.Position, line []board.Move) (word, bool, error) {
		move, found := certificate.Strategy[position.Key()]
		if !found {
			return word{}, false, &verify.Rejection{Fault: verify.NoMove, Line: root.Then(line...), Reason: "the game goes on, and no winning move is given"}
		}
		return word{move: move}, true, nil
	})
}
