package workbenchtest

import (
	"context"

	"lastpiece/solverctl/job"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

const QuickEnding = "8/8/6p1/6P1/8/2p2K2/8/N4b2 w - - 0 1"

// ShortenUntil stops a run once its progress will do, and holds a proven result to its certificate.
func (b *Bench) ShortenUntil(target solution.Target, options shorten.Options, enough func(job.Progress) bool) shorten.Shortening {
	b.T.Helper()
	limit, release := context.WithTimeout(context.Background(), GiveUpAfter)
	defer release()
	ctx, stop := context.WithCancel(limit)
	defer stop()
	options.Watcher.Progress = func(progress job.Progress) {
		if enough(progress) {
			stop()
		}
	}
	done, err := b.Shortener.Shorten(ctx, target, options)
	Must(b.T, err)
	Must(b.T, limit.Err())
	b.BearOut(target, done)
	return done
}

func (b *Bench) Shorten(target solution.Target, options shorten.Options) shorten.Shortening {
	b.T.Helper()
	return b.ShortenUntil(target, options, func(job.Progress) bool { return false })
}

func (b *Bench) BearOut(target solution.Target, done shorten.Shortening) {
	b.T.Helper()
	if done.State != solution.Proven {
		return
	}
	target.Solution = done.Solution
	proof := b.Certificate(target)
	if proof.Plies != done.Plies || done.AtLeast > done.Plies || done.PositionsExact && proof.Positions != done.Positions {
		b.T.Fatalf("%s: the result is %+v, but the certificate %+v", Describe(target), done.Result, proof)
	}
}
