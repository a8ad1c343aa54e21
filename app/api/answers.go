package api

import (
	"sync"

	"lastpiece/solverctl"
)

// An edition is a span in which an answer may be given again. No win changes within one, and the rest, such as bounds
// and the move being tried, is at most a second old.
type edition struct {
	revision solverctl.Revision
	second   int64
}

// answers holds those of one edition, and so no more than a second's work.
type answers struct {
	mutex   sync.Mutex
	edition edition
	byQuery map[string]func() (body, error)
}

// mostRecalledQuery keeps long queries, which are cheap to send, from filling the memory.
const mostRecalledQuery = 1 << 10

// recall works each answer out once, also for callers who ask at the same time.
func (a *answers) recall(query string, current edition, work func() (body, error)) (body, error) {
	if len(query) > mostRecalledQuery {
		return work()
	}
	a.mutex.Lock()
	if a.edition != current || a.byQuery == nil {
		a.edition, a.byQuery = current, map[string]func() (body, error){}
	}
	answer, known := a.byQuery[query]
	if !known {
		answer = sync.OnceValues(work)
		a.byQuery[query] = answer
	}
	a.mutex.Unlock()
	return answer()
}
