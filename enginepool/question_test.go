package enginepool

import (
	"testing"

	"lastpiece/board/proof"
)

func TestOnlyASearchThatGivesUpEarlyCostsMoreThanItsNodes(t *testing.T) {
	const budget = 1000
	for name, c := range map[string]struct {
		answer  Answer
		stopped bool
		want    proof.Nodes
	}{
		"given up": {Answer{Nodes: 1}, false, budget},
		"overrun":  {Answer{Nodes: 1200}, false, 1200},
		"stopped":  {Answer{Nodes: 1}, true, 1},
		"won":      {Answer{Verdict: Won, Nodes: 1}, false, 1},
	} {
		if got := c.answer.Effort(budget, c.stopped); got != c.want {
			t.Errorf("%s: %d nodes, want %d", name, got, c.want)
		}
	}
}
