package workbenchtest

import (
	"context"
	"time"

	"lastpiece/solverctl/importer"
)

// WatchInbox returns a function that waits for the next arrival that is, or is not, refused.
func (b *Bench) WatchInbox(folder string) (next func(refused bool) importer.Arrival, stop func()) {
	ctx, cancel := context.WithCancel(b.T.Context())
	arrivals, ended := make(chan importer.Arrival, 100), make(chan error)
	go func() {
		ended <- b.Importer.WatchInbox(ctx, folder, 10*time.Millisecond, importer.Options{}, func(a importer.Arrival) { arrivals <- a })
	}()
	next = func(refused bool) importer.Arrival {
		b.T.Helper()
		for deadline := time.After(GiveUpAfter); ; {
			select {
			case arrival := <-arrivals:
				if (arrival.Err != nil) == refused {
					return arrival
				}
			case <-deadline:
				b.T.Fatal("nothing arrived")
			}
		}
	}
	return next, func() {
		cancel()
		Must(b.T, <-ended)
	}
}
