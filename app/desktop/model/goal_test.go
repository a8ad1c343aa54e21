package model

import (
	"testing"
	"time"
)

func TestARunsTimeIsInPlainUnits(t *testing.T) {
	for elapsed, want := range map[time.Duration]string{
		0: "0 s", 10 * time.Second: "10 s", 70 * time.Second: "1 min 10 s", time.Hour: "1 h", 130*time.Minute + time.Second: "2 h 10 min",
	} {
		if got := (Goal{Limit: time.Minute}).Timing(elapsed); got != want+" of 1 min" {
			t.Errorf("%s reads %q", elapsed, got)
		}
	}
}
