package solverctl

import (
	"errors"
	"fmt"
	"testing"

	"lastpiece/db"
)

func TestVisitorsCannotGrowTheFileWithoutLimit(t *testing.T) {
	b, inside, outside := newBench(t), opening(t, "e3 b6"), opening(t, "a3")
	first, err := b.RequestAs(t.Context(), "visitor", inside)
	must(t, err)
	b.change(func(l *ledger) {
		for i := 1; i < MostSolutions; i++ {
			l.tx.AddSolution(Solution{Name: fmt.Sprint(i), Root: inside.Line, Winner: inside.Winner, Objective: db.ForLength})
		}
	})
	if _, err := b.RequestAs(t.Context(), "visitor", outside); !errors.Is(err, ErrNoRoom) {
		t.Errorf("one solution too many: got %v", err)
	}
	if _, err := b.RequestAs(t.Context(), "visitor", opening(t, "e3 b6 a3 a6")); err != nil {
		t.Errorf("within a solution: got %v", err)
	}

	b.change(func(l *ledger) {
		start := opening(t, "").Line
		for _, white := range start.Start.Moves() {
			position := start.Then(white).End()
			for _, black := range position.Moves() {
				l.tx.AddRequest(Request{Line: start.Then(white, black), Winner: inside.Winner.Other()})
			}
		}
	})
	if _, err := b.RequestAs(t.Context(), "visitor", opening(t, "e3 b6 h3 h6")); !errors.Is(err, ErrNoRoom) {
		t.Errorf("one request too many: got %v", err)
	}
	if joined, err := b.RequestAs(t.Context(), "another", inside); err != nil || joined.ID != first.ID {
		t.Errorf("joining a request: got %+v, %v", joined, err)
	}
	if _, err := b.RequestAnalysis(t.Context(), outside); err != nil {
		t.Errorf("the owner: got %v", err)
	}
}
