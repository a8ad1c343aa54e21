package tablebase

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"lastpiece/internal/priority"
)

// A threadGroup runs the parts of one job side by side. The zero value runs them on the caller's goroutine.
type threadGroup struct {
	threads int
	// background lowers the priority of the threads that the group starts.
	background bool
}

func (g threadGroup) size() int { return max(g.threads, 1) }

// each does a job for every part, and returns when all have ended. thread is below size, and no two calls have the same at once.
func (g threadGroup) each(ctx context.Context, parts int, job func(thread, part int) error) error {
	if min(g.size(), parts) > 1 {
		return g.share(ctx, parts, job)
	}
	for part := range parts {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := job(0, part); err != nil {
			return err
		}
	}
	return nil
}

func (g threadGroup) share(ctx context.Context, parts int, job func(thread, part int) error) error {
	var taken atomic.Int64
	var group errgroup.Group
	for thread := range min(g.size(), parts) {
		group.Go(func() error {
			if g.background {
				// The thread is never unlocked, so it ends with the goroutine and takes its priority with it.
				runtime.LockOSThread()
				priority.LowerThread()
			}
			// A failure leaves no part for the others.
			defer taken.Store(int64(parts))
			for part := int(taken.Add(1) - 1); part < parts; part = int(taken.Add(1) - 1) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := job(thread, part); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
