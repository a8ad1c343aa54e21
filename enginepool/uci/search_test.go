package uci

import (
	"errors"
	"testing"
	"time"
)

func TestAMachinesSleepIsNotTheEnginesSilence(t *testing.T) {
	longAgo := time.Now().Add(-time.Hour)
	for checked, want := range map[time.Time]error{longAgo: nil, time.Now(): errHung} {
		s := search{process: &process{patience: time.Minute}, heard: longAgo, stopped: longAgo, checked: checked}
		if err := s.checkPulse(); !errors.Is(err, want) {
			t.Errorf("%v after the last check: %v, not %v", time.Since(checked), err, want)
		}
	}
	s := search{process: &process{patience: time.Minute, asked: longAgo}, limit: 1000, heard: longAgo, checked: longAgo}
	if err := s.checkPulse(); err != nil || !s.stopped.IsZero() {
		t.Errorf("a search with a limit on nodes was stopped at %v: %v", s.stopped, err)
	}
}
