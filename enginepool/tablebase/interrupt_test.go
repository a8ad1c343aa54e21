package tablebase

import (
	"context"
	"errors"
	"testing"

	"lastpiece/enginepool"
)

// A countdown is a context that ends once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnInterruptedProbeIsUnknownAndNotRemembered(t *testing.T) {
	for _, fen := range []string{"8/1K6/8/8/8/8/2b5/2b5 w - - 75 60", "8/1K6/8/8/8/8/2b5/2b5 w - - 76 60"} {
		position := parse(t, fen)
		want, interruptions := sharedSet(t).Probe(&position), 0
		for checks := 0; ; checks += 1 + checks/4 {
			set := sharedSet(t)
			got, err := set.Lookup(&countdown{t.Context(), checks}, &position)
			if err == nil && got == want {
				break
			}
			interruptions++
			if got != (enginepool.Ending{}) || !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, stopped after %d checks: got %v, %v", fen, checks, got, err)
			}
			if again := set.Probe(&position); again != want {
				t.Fatalf("%s, after a probe stopped at check %d: got %v, want %v", fen, checks, again, want)
			}
		}
		if interruptions < 10 {
			t.Errorf("%s could be interrupted in only %d places", fen, interruptions)
		}
	}
}

func TestAnEndedContextStillGetsWhatIsAtHand(t *testing.T) {
	set, late := sharedSet(t), parse(t, "8/1K6/8/8/8/8/2b5/2b5 w - - 75 60")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	stopped, fresh := set.WithContext(ctx), late.WithClock(0)
	if stopped.Probe(&fresh).Result != enginepool.EndingLoss || stopped.Probe(&late).Result != enginepool.EndingUnknown {
		t.Errorf("got %v at clock 0 and %v at clock 75", stopped.Probe(&fresh), stopped.Probe(&late))
	}
	if want := set.Probe(&late); stopped.Probe(&late) != want {
		t.Errorf("once solved: got %v, want %v", stopped.Probe(&late), want)
	}
}

func TestAProbeStopsWaitingForAnother(t *testing.T) {
	set, position := sharedSet(t), parse(t, "8/1K6/8/8/8/8/2b5/2b5 w - - 75 60")
	must(t, set.clocks.lock.Acquire(t.Context(), 1))
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if got, err := set.Lookup(ctx, &position); got != (enginepool.Ending{}) || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", got, err)
	}
}
