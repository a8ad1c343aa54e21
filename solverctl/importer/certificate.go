package importer

import (
	"cmp"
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
	probe, err := im.tableProbe(ctx)
	if im.ownFailure = err; err != nil {
		return err
	}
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
			passed.Append(passedMove{key: key, move: win.Move, clock: uint8(board.ClockLimit - win.DTZ)})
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
		// The walk below refuses lines that are too long, and follows an ending at whatever clock it starts.
		if checked.Plies < board.MaxLinePlies && probe(new(certificate.Root.WithClock(0))).Result == enginepool.EndingUnknown {
			im.storeParts = func(ctx context.Context) error { return storePassed(ctx, im, passed, probe) }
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
	// ours is the length of our own proof before the import, or zero.
	ours board.Plies
}

// storePassed takes the moves of a sound certificate, each after those below it.
func storePassed(ctx context.Context, im *run, passed *spill.Array[passedMove], probe tableProbe) error {
	needed, err := outsideTables(ctx, im, passed, probe)
	if err != nil {
		return err
	}
	defer needed.Free()
	parts := &stagedParts{run: im, lookedUp: true}
	for _, next := range needed.All() {
		if err := im.space.Err(); err != nil {
			return err
		}
		if err := parts.add(ctx, next.key, entry{move: next.move, clock: next.clock}, next.ours); err != nil {
			return err
		}
	}
	return parts.store(ctx)
}

// outsideTables gives the moves that need a fact, and frees the list. It looks our lengths up before anything is stored,
// since one part may shorten the positions of the next.
func outsideTables(ctx context.Context, im *run, passed *spill.Array[passedMove], probe tableProbe) (*spill.Array[passedMove], error) {
	defer passed.Free()
	needed := spill.NewArray[passedMove](im.space)
	var waiting []passedMove
	var keys []board.Key
	for i, next := range passed.All() {
		if err := im.space.Err(); err != nil {
			return nil, err
		}
		// A line comes into the tables by a capture, and one defence may follow that.
		if position := next.key.Position(); probe(new(position.WithClock(min(board.Plies(next.clock), 1)))).Result != enginepool.EndingWin {
			waiting, keys = append(waiting, next), append(keys, next.key)
		}
		if (i+1)%importBatch != 0 && i+1 < passed.Len() {
			continue
		}
		im.progress("comparing", board.Positions(i+1))
		ours, err := im.provenLengthsAt(ctx, keys)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		for _, move := range waiting {
			move.ours = ours[move.key]
			needed.Append(move)
		}
		waiting, keys = waiting[:0], keys[:0]
	}
	return needed, nil
}
