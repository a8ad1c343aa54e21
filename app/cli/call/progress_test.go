package call

import (
	"bytes"
	"strings"
	"sync"
	"testing"
)

func TestANoteWipesTheLiveLine(t *testing.T) {
	var screen bytes.Buffer
	c := &Call{Errors: &screen}
	c.redraw("", "1.é4")
	c.Notef("note")
	c.Notef("next")
	if want := "1.é4\r    \rnote\nnext\n"; screen.String() != want {
		t.Errorf("got %q, want %q", &screen, want)
	}
}

func TestNotesFromSeveralWorkersStayWhole(t *testing.T) {
	var log bytes.Buffer
	c := &Call{Errors: &log}
	shown := c.StartProgress()
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			shown.Setf("busy")
			c.Notef("a whole line")
		})
	}
	workers.Wait()
	shown.Stop()
	if got := strings.Count(log.String(), "a whole line\n"); got != 8 {
		t.Errorf("got %q", &log)
	}
}
