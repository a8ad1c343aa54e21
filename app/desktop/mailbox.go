package desktop

import (
	"sync"
	"time"
)

// A mailbox carries functions from the background to the window's goroutine, in order and in batches.
// Fyne may draw a frame between any two functions that it is handed, so on a slow display they would pile up.
type mailbox struct {
	// deliver runs a function on the window's goroutine, without waiting for it.
	deliver func(func())

	lock    sync.Mutex
	waiting []func()
	// arrived, unless it is nil, is closed by the next post.
	arrived chan struct{}
}

func (m *mailbox) post(news func()) {
	m.lock.Lock()
	m.waiting = append(m.waiting, news)
	first := len(m.waiting) == 1
	if m.arrived != nil {
		close(m.arrived)
		m.arrived = nil
	}
	m.lock.Unlock()
	if first {
		m.deliver(m.empty)
	}
}

func (m *mailbox) empty() {
	m.lock.Lock()
	batch := m.waiting
	m.waiting = nil
	m.lock.Unlock()
	for _, news := range batch {
		news()
	}
}

// emptyUntil takes news in on the window's goroutine, with no frame between, until done says so or the time is up.
func (m *mailbox) emptyUntil(done func() bool, limit time.Duration) {
	late := time.After(limit)
	for !done() {
		arrived := make(chan struct{})
		m.lock.Lock()
		if len(m.waiting) > 0 {
			close(arrived)
		} else {
			m.arrived = arrived
		}
		m.lock.Unlock()
		select {
		case <-arrived:
			m.empty()
		case <-late:
			return
		}
	}
}
