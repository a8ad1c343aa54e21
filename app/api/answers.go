package api

import (
	"sync"
	"time"

	"lastpiece/solverctl"
)

// reuseTime is how long the details of an answer may lag. Working one out costs as much as ten that are reused.
const reuseTime = 5 * time.Second

// A question keeps its answer for a while, since no win or bound at its position has changed.
type question struct {
	query    string
	revision solverctl.Revision
}

// answers holds those of one period, and so no more than a few seconds' work.
type answers struct {
	mutex      sync.Mutex
	period     time.Time
	byQuestion map[question]func() (body, error)
}

// mostRecalledQuery keeps long queries, which are cheap to send, from filling the memory.
const mostRecalledQuery = 1 << 10

// recall works each answer out once, also for callers who ask at the same time.
func (a *answers) recall(asked question, now time.Time, work func() (body, error)) (body, error) {
	if len(asked.query) > mostRecalledQuery {
		return work()
	}
	a.mutex.Lock()
	if period := now.Truncate(reuseTime); !a.period.Equal(period) || a.byQuestion == nil {
		a.period, a.byQuestion = period, map[question]func() (body, error){}
	}
	answer, known := a.byQuestion[asked]
	if !known {
		answer = sync.OnceValues(work)
		a.byQuestion[asked] = answer
	}
	a.mutex.Unlock()
	return answer()
}
