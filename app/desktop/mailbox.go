package desktop

import "sync"

// A mailbox carries functions from the background to the window's goroutine, in order and in batches.
// Fyne may draw a frame between any two functions that it is handed, so on a slow display they would pile up.
type mailbox struct {
	// deliver runs a function on the window's goroutine, without waiting for it.
	deliver func(func())

	lock    sync.Mutex
	waiting []func()
}

func (m *mailbox) post(news func()) {
	m.lock.Lock()
	m.waiting = append(m.waiting, news)
	first := len(m.waiting) == 1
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
