package spill

// A Cursor finds the keys of a Map for one goroutine, and needs no index while they come in the order of their arrival.
// It follows two such sequences at once. The map must not change meanwhile, and may hold no key twice.
type Cursor[K comparable, V any] struct {
	m *Map[K, V]
	// sequences has the one that was last followed first.
	sequences [2]*sequence[K, V]
	// afterFound is the place after the entry that the index gave last.
	afterFound int
}

// A sequence expects the entries of ahead, and then those from next on.
type sequence[K comparable, V any] struct {
	ahead []Entry[K, V]
	next  int
	room  [runLength]Entry[K, V]
}

// Cursor makes one.
func (m *Map[K, V]) Cursor() *Cursor[K, V] {
	return &Cursor[K, V]{m: m, sequences: [2]*sequence[K, V]{{}, {}}}
}

// Find gives a key's value.
func (c *Cursor[K, V]) Find(key *K) (value V, found bool) {
	for i, s := range c.sequences {
		if len(s.ahead) == 0 || s.ahead[0].Key != *key {
			continue
		}
		if value, s.ahead = s.ahead[0].Value, s.ahead[1:]; len(s.ahead) == 0 {
			c.readAhead(s)
		}
		c.sequences[0], c.sequences[i] = s, c.sequences[0]
		return value, true
	}
	at, value, found := c.m.Find(key)
	if !found {
		return value, false
	}
	// Waiting for two neighbours spares keys in no order a second read.
	if at == c.afterFound {
		s := c.sequences[1]
		s.next, c.sequences = at+1, [2]*sequence[K, V]{s, c.sequences[0]}
		c.readAhead(s)
	}
	c.afterFound = at + 1
	return value, true
}

func (c *Cursor[K, V]) readAhead(s *sequence[K, V]) {
	s.ahead = s.room[:min(runLength-s.next%runLength, c.m.Len()-s.next)]
	c.m.entries.getRun(s.next, s.ahead)
	s.next += len(s.ahead)
}
