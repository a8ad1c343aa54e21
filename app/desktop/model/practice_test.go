package model

import (
	"context"
	"testing"
)

func TestLeavingARoundEndsItsSearch(t *testing.T) {
	m := New(Options{DefaultDatabase: t.TempDir() + "/solutions.db"}, unseenWindow{})
	m.Practice.Drill = Mistakes
	for name, leave := range map[string]func(){"Next": m.Practice.Begin, "End": m.Practice.end} {
		search, cancel := context.WithCancel(t.Context())
		m.Practice.Round = &round{cancel: cancel}
		leave()
		if search.Err() == nil {
			t.Errorf("%s leaves the search running", name)
		}
	}
	m.Runs.Current = &run{}
	if threads := m.Runs.spareThreads(); threads != 1 {
		t.Errorf("beside a run a search takes %d threads", threads)
	}
}

type unseenWindow struct{ Window }

func (unseenWindow) Post(func()) {}
