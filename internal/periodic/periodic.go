// Package periodic repeats a call in the background.
package periodic

import "time"

// Every calls do once an interval, on another goroutine. No call is under way or follows once stop has returned.
func Every(interval time.Duration, do func()) (stop func()) {
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for ticks := time.Tick(interval); ; do() {
			select {
			case <-stopped:
				return
			case <-ticks:
			}
		}
	}()
	return func() {
		close(stopped)
		<-done
	}
}
