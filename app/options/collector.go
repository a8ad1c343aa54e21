package options

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Left alone, the collector lets the heap grow to twice what is in use, which takes a long run's caches well past
	// --memory. A small heap keeps that pace: the tighter one would cost a short proof 3% of its time.
	largeHeap                  = 96 << 20
	usualGarbage, tightGarbage = 100, 30

	heapCheckInterval = time.Second
)

// LimitGarbage has a large heap collected sooner, until ctx is done. A user's GOGC stands.
func LimitGarbage(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live, inForce := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, usualGarbage
	for ticks := time.Tick(heapCheckInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(live)
		percent := usualGarbage
		if live[0].Value.Uint64() > largeHeap {
			percent = tightGarbage
		}
		if percent != inForce {
			// This stops every thread for a moment.
			debug.SetGCPercent(percent)
			inForce = percent
		}
	}
}
