package solution

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/verify"
)

// A Verification is the checker's verdict. A rejected proof is a verdict, not an error.
type Verification struct {
	OK        bool
	Root      board.Position
	Winner    board.Color
	Plies     board.Plies
	Positions board.Positions
	// Why names the fault and the line that leads to it.
	Why string
}

// Verify replays the stored solution below the target with the second move generator.
// progress, which may be nil, hears the number of positions so far.
func (w *Service) Verify(ctx context.Context, target Target, progress func(positions board.Positions)) (Verification, error) {
	space := spill.NewSpace(w.Facts.Limits)
	defer space.Close()
	proof, _, err := w.ReplayStored(ctx, target, space, progress)
	return Verification{Root: target.Line.End(), Winner: target.Winner}.of(proof, err)
}

// ReplayStored replays the solution below the target, and keeps the size that it finds on the way.
func (w *Service) ReplayStored(ctx context.Context, target Target, space *spill.Space, progress func(positions board.Positions)) (proof *verify.Proof, solution record.Solution, err error) {
	position := target.Line.End()
	var measured *measurement
	err = w.Within(ctx, target, func(s *Scope) error {
		solution = s.Solution
		if proof, err = s.Replay(ctx, &position, space, progress); err != nil {
			return err
		}
		if last, _ := s.Tx.Solutions().Size(&position, s.Winner, solution.ID); last.Stamp != s.stamp() {
			measured = s.measurementOf(proof)
		}
		return nil
	})
	if err != nil {
		return nil, record.Solution{}, err
	}
	// The size is only a cache, so a file that cannot be written can still be checked and exported.
	_ = w.Keep(ctx, measured)
	return proof, solution, nil
}

// VerifyFile replays a certificate, plain or gzipped. It needs no database and no tables.
func VerifyFile(ctx context.Context, path string, limits spill.Limits, progress func(positions board.Positions)) (Verification, error) {
	space := spill.NewSpace(limits)
	defer space.Close()
	certificate, err := certificate.Load(ctx, path, space, progress)
	if err != nil {
		return Verification{}, err
	}
	task := verify.Task{Root: certificate.Root, Winner: certificate.Winner, Strategy: certificate.Reader(), Space: space, Progress: progress}
	return Verification{Root: certificate.Root, Winner: certificate.Winner}.of(verify.Check(ctx, task))
}

func (v Verification) of(proof *verify.Proof, err error) (Verification, error) {
	if rejection, rejected := errors.AsType[*verify.Rejection](err); rejected {
		v.Why = rejection.Error()
		return v, nil
	} else if err != nil {
		return Verification{}, err
	}
	v.OK, v.Plies, v.Positions = true, proof.Plies, proof.Positions
	return v, nil
}
