package solverctl

import (
	"context"
	"errors"
	"time"
)

// savingTime is how long a run that is stopped may go on storing what it has found.
const savingTime = 500 * time.Millisecond

type lastingKey struct{}

// withSavingTime gives the context of a run, for lasting. Call stop when the run has ended.
func withSavingTime(ctx context.Context) (_ context.Context, stop func()) {
	saving, cancel := context.WithCancel(context.WithoutCancel(ctx))
	release := context.AfterFunc(ctx, func() { time.AfterFunc(savingTime, cancel) })
	return context.WithValue(ctx, lastingKey{}, saving), func() {
		release()
		cancel()
	}
}

// lasting is the context for storing a result. It outlasts ctx, and ends savingTime after ctx's run is stopped.
func lasting(ctx context.Context) context.Context {
	if saving, ok := ctx.Value(lastingKey{}).(context.Context); ok {
		return saving
	}
	return context.WithoutCancel(ctx)
}

// unlessCutShort drops the error of a step that was given up because the run has been stopped. It has stored nothing.
func unlessCutShort(ctx context.Context, err error) error {
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)) {
		return nil
	}
	return err
}
