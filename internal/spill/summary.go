package spill

// A summary stays in memory for a page of an index that has left it, at a thirteenth of the size. It spares the disk
// nearly all searches for a new key, and all but every ninth addition.
type summary struct {
	// filter is a Bloom filter of all the page's hashes, each within one word.
	filter [32]uint64
	// waiting has yet to be written to the page.
	waiting bucket
}

func summaryOf(p *page) (s summary) {
	for held := range p.all {
		s.note(held.hash)
	}
	return s
}

// filterBits mixes the hash, whose top bits are the same throughout a page.
func filterBits(hash uint32) (word int, bits uint64) {
	mixed := uint64(hash) * 0x9e3779b97f4a7c15
	return int(mixed >> 59), 1<<(mixed>>53&63) | 1<<(mixed>>47&63) | 1<<(mixed>>41&63)
}

func (s *summary) note(hash uint32) {
	word, bits := filterBits(hash)
	s.filter[word] |= bits
}

func (s *summary) mayHold(hash uint32) bool {
	word, bits := filterBits(hash)
	return s.filter[word]&bits == bits
}

// summarise catches up with the pages that have left memory.
func (x *index) summarise() {
	for x.summaries.length < x.buckets.evicted*chunkLength/pageBuckets {
		var p page
		x.readPage(x.summaries.length, &p)
		x.summaries.Append(summaryOf(&p))
	}
}

// searchSummary yields the waiting entries with a hash, and reports whether the page is still to be searched.
func (x *index) searchSummary(number int, hash uint32, yield func(int) bool) bool {
	var room summary
	s := x.summaries.View(number, &room)
	if !s.mayHold(hash) {
		return false
	}
	for _, held := range &s.waiting {
		if held.entry != 0 && held.hash == hash && !yield(int(held.entry-1)) {
			return false
		}
	}
	return true
}

func (x *index) addToSummary(number int, added slot) {
	s := x.summaries.Get(number)
	if s.note(added.hash); !s.waiting.take(added) {
		var p page
		x.readPage(number, &p)
		p.take(added)
		x.buckets.setRun(number*pageBuckets, p[:])
		s.waiting = bucket{}
	}
	x.summaries.Set(number, s)
}

// readPage includes what is waiting.
func (x *index) readPage(number int, p *page) {
	x.buckets.getRun(number*pageBuckets, p[:])
	if number < x.summaries.length {
		for _, held := range x.summaries.Get(number).waiting {
			if held.entry != 0 {
				p.take(held)
			}
		}
	}
}
