// Package grace lets work that is stopped finish what it has in hand.
package grace

import (
	"context"
	"time"
)

// After gives a context that ends so long after ctx does, or when it is released.
func After(ctx context.Context, grace time.Duration) (_ context.Context, release func()) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return lasting, func() {
		stop()
		cancel()
	}
}
