// Package deadline lets a run that is stopped store what it has found, and still end within a second.
package deadline

import (
	"context"
	"errors"
	"lastpiece/internal/grace"
	"time"
)

// SavingTime is how long a run that is stopped may go on storing what it has found.
const SavingTime = 500 * time.Millisecond

type lastingKey struct{}

// WithSavingTime gives the context of a run, for lasting. Call stop when the run has ended.
func WithSavingTime(ctx context.Context) (_ context.Context, stop func()) {
	saving, stop := grace.After(ctx, SavingTime)
	return context.WithValue(ctx, lastingKey{}, saving), stop
}

// Lasting is the context for storing a result. It outlasts ctx, and ends SavingTime after ctx's run is stopped.
func Lasting(ctx context.Context) context.Context {
	if saving, ok := ctx.Value(lastingKey{}).(context.Context); ok {
		return saving
	}
	return context.WithoutCancel(ctx)
}

// UnlessCutShort drops the error of a step that was given up because the run has been stopped. It has stored nothing.
func UnlessCutShort(ctx context.Context, err error) error {
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)) {
		return nil
	}
	return err
}
