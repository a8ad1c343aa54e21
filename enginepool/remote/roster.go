package remote

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// maxWorkers is the most processes that one token may have connected.
const maxWorkers = 256

// A person is the holder of a token, as long as the hub runs.
type person struct {
	sessions map[string]*session
	// strikes counts recent faults, each of which doubles the time for which they get no task.
	strikes   int
	suspended time.Time
	// fetching says that a result of theirs is being read from the object store.
	fetching bool
}

// A session is a worker's process, as long as it is heard from. The hub's lock guards all but the first three fields.
type session struct {
	*person
	name, id string

	seat    seat
	machine Machine
	seen    time.Time
	// interrupt ends the request that it is waiting on, and is nil without one.
	interrupt context.CancelFunc
	held      *posting
	// inherited is the grant of an earlier hub that it is working on.
	inherited *grant
	stowing   bool
}

func (h *Hub) sessionOf(name string, r *request) (*session, reply) {
	defer h.tellNews()
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.people[name] == nil {
		h.people[name] = &person{sessions: map[string]*session{}}
	}
	p := h.people[name]
	s := p.sessions[r.Worker]
	if s == nil && len(p.sessions) == maxWorkers {
		return nil, reply{Status: later, Why: fmt.Sprintf("a token may have %d workers at once", maxWorkers)}
	} else if s == nil {
		s = &session{person: p, name: name, id: r.Worker}
		p.sessions[r.Worker] = s
		h.news = append(h.news, fmt.Sprintf("%s has joined (%s, threads: %d)", name, r.Machine.Platform, r.Machine.Threads))
	}
	s.seat, s.machine, s.seen = seatOf(r.Token), r.Machine, time.Now()
	return s, reply{}
}

// dismiss forgets a worker that says it is leaving, and passes its task on.
func (h *Hub) dismiss(s *session) {
	defer h.tellNews()
	h.lock.Lock()
	defer h.lock.Unlock()
	if s.interrupt != nil {
		s.interrupt()
	}
	h.giveBack(s)
	delete(s.sessions, s.id)
	h.news = append(h.news, s.name+" has left")
}

// tellNews runs outside the lock, so that a listener may ask for the workers.
func (h *Hub) tellNews() {
	h.lock.Lock()
	news := h.news
	h.news = nil
	h.lock.Unlock()
	for _, text := range news {
		h.config.Note(text)
	}
}

// Suspend treats a person as after a false result, for one that has turned out false later.
func (h *Hub) Suspend(name string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if p := h.people[name]; p != nil {
		h.strike(p)
	}
}

// strike suspends a person for an eighth of a lease at first, and for 128 leases at most.
func (h *Hub) strike(p *person) {
	p.suspended = time.Now().Add(h.config.Lease / 8 << p.strikes)
	p.strikes = min(p.strikes+1, 10)
}

// sweep forgets the workers that have fallen silent, and gives up the tasks that nobody takes.
func (h *Hub) sweep() {
	for pause(h.ctx, h.config.Lease/4) {
		h.lock.Lock()
		for _, p := range h.people {
			for id, s := range p.sessions {
				if s.interrupt == nil && time.Since(s.seen) > h.config.Lease {
					delete(p.sessions, id)
					h.news = append(h.news, s.name+" has fallen silent")
				}
			}
		}
		for _, p := range h.postings {
			if silence := time.Since(p.renewed); p.holder != nil && silence > h.config.Lease {
				p.release()
			} else if silence > unclaimedLeases*h.config.Lease {
				h.end(p, Result{}, ErrUnanswered)
			}
		}
		h.lock.Unlock()
		h.tellNews()
	}
}

// A Worker is a process that the hub has heard from within the lease.
type Worker struct {
	Name string
	Machine
	// Task is nil for an idle worker. Since is when it was given out.
	Task  *Task
	Since time.Time
	// Suspended workers get no task for now, and Inherited ones are finishing one from before the hub was opened.
	Suspended, Inherited bool

	id string
}

// Workers lists them by name.
func (h *Hub) Workers() (workers []Worker) {
	h.lock.Lock()
	defer h.lock.Unlock()
	for _, p := range h.people {
		for _, s := range p.sessions {
			worker := Worker{Name: s.name, Machine: s.machine, Suspended: time.Now().Before(p.suspended), id: s.id}
			if s.held != nil {
				worker.Task, worker.Since = &s.held.task, s.held.granted
			} else if s.inherited != nil {
				worker.Task, worker.Since, worker.Inherited = &s.inherited.Task, s.inherited.Granted, true
			}
			workers = append(workers, worker)
		}
	}
	slices.SortFunc(workers, func(a, b Worker) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.id, b.id)) })
	return workers
}
