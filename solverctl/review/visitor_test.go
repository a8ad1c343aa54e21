package review_test

import (
	"errors"
	"fmt"
	"testing"

	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/review"
)

func TestVisitorsCannotGrowTheFileWithoutLimit(t *testing.T) {
	b, inside, outside := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 b6"), workbenchtest.Opening(t, "a3")
	first, err := b.Review.RequestAs(t.Context(), "visitor", inside)
	workbenchtest.Must(t, err)
	b.Change(func(l *facts.Ledger) {
		for i := 1; i < review.MostSolutions; i++ {
			l.Tx.Solutions().AddSolution(record.Solution{Name: fmt.Sprint(i), Root: inside.Line, Winner: inside.Winner, Objective: record.ForLength})
		}
	})
	if _, err := b.Review.RequestAs(t.Context(), "visitor", outside); !errors.Is(err, review.ErrNoRoom) {
		t.Errorf("one solution too many: got %v", err)
	}
	if _, err := b.Review.RequestAs(t.Context(), "visitor", workbenchtest.Opening(t, "e3 b6 a3 a6")); err != nil {
		t.Errorf("within a solution: got %v", err)
	}

	b.Change(func(l *facts.Ledger) {
		start := workbenchtest.Opening(t, "").Line
		for _, white := range start.Start.Moves() {
			position := start.Then(white).End()
			for _, black := range position.Moves() {
				l.Tx.Requests().AddRequest(record.Request{Line: start.Then(white, black), Winner: inside.Winner.Other()})
			}
		}
	})
	if _, err := b.Review.RequestAs(t.Context(), "visitor", workbenchtest.Opening(t, "e3 b6 h3 h6")); !errors.Is(err, review.ErrNoRoom) {
		t.Errorf("one request too many: got %v", err)
	}
	if joined, err := b.Review.RequestAs(t.Context(), "another", inside); err != nil || joined.ID != first.ID {
		t.Errorf("joining a request: got %+v, %v", joined, err)
	}
	if _, err := b.Review.RequestAnalysis(t.Context(), outside); err != nil {
		t.Errorf("the owner: got %v", err)
	}
}
