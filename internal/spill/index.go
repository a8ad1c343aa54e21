package spill

import "iter"

// An index leads from hashes to entries, by extendible hashing: the top bits of a hash choose a page, and a page that
// fills is split in two. So it grows a page at a time, and is never rebuilt whole, which on disk would take long.
type index struct {
	buckets Array[bucket]
	// summaries are those of the first pages.
	summaries Array[summary]
	// directory has 1<<depth page numbers.
	directory []uint32
	depth     uint8
	pages     []pageUse
}

type pageUse struct {
	// depth is how many top bits all hashes of the page share.
	depth uint8
	slots uint16
}

// A slot holds an entry's index plus one, or is empty.
type slot struct{ hash, entry uint32 }

// A bucket is a cache line. It fills from the front, and overflows into the next one of its page.
type bucket [8]slot

const (
	pageBuckets = 64
	// fullPage leaves some slots empty, at which every search ends.
	fullPage = pageBuckets * 7
)

type page [pageBuckets]bucket

func (p *page) take(s slot) {
	for b := range uint32(pageBuckets) {
		if p[(s.hash+b)%pageBuckets].take(s) {
			return
		}
	}
}

func (p *page) all(yield func(slot) bool) {
	for i := range p {
		for _, s := range &p[i] {
			if s.entry != 0 && !yield(s) {
				return
			}
		}
	}
}

func newIndex(space *Space) index {
	return index{buckets: Array[bucket]{space: space, kind: buckets}, summaries: Array[summary]{space: space, kind: buckets}}
}

func (x *index) free() {
	x.buckets.Free()
	x.summaries.Free()
	x.directory, x.pages = nil, nil
}

func (x *index) isEmpty() bool { return x.directory == nil }

func (x *index) start() {
	x.directory, x.depth, x.pages = []uint32{0}, 0, []pageUse{{}}
	x.buckets.chunks = [][]bucket{make([]bucket, pageBuckets)}
	x.buckets.length = pageBuckets
}

func (x *index) pageOf(hash uint32) int { return int(x.directory[uint64(hash)>>(32-x.depth)]) }

// candidates yields the entries that were added with a hash.
func (x *index) candidates(hash uint32) iter.Seq[int] {
	return func(yield func(int) bool) {
		number := x.pageOf(hash)
		if number < x.summaries.length && !x.searchSummary(number, hash, yield) {
			return
		}
		var room bucket
		first := number * pageBuckets
		for b := range uint32(pageBuckets) {
			for _, s := range x.buckets.View(first+int((hash+b)%pageBuckets), &room) {
				if s.entry == 0 || s.hash == hash && !yield(int(s.entry-1)) {
					return
				}
			}
		}
	}
}

func (x *index) add(hash uint32, entry int) {
	for x.pages[x.pageOf(hash)].slots >= fullPage {
		x.split(hash)
	}
	number := x.pageOf(hash)
	x.pages[number].slots++
	if x.summarise(); number < x.summaries.length {
		x.addToSummary(number, slot{hash, uint32(entry) + 1})
		return
	}
	for b := range uint32(pageBuckets) {
		at := number*pageBuckets + int((hash+b)%pageBuckets)
		if held := x.buckets.Get(at); held.take(slot{hash, uint32(entry) + 1}) {
			x.buckets.Set(at, held)
			return
		}
	}
}

func (b *bucket) take(s slot) bool {
	for i := range b {
		if b[i].entry == 0 {
			b[i] = s
			return true
		}
	}
	return false
}

// split shares the slots of a hash's page with a new one, by the next bit of their hashes.
func (x *index) split(hash uint32) {
	number := x.pageOf(hash)
	depth := x.pages[number].depth + 1
	if depth > x.depth {
		doubled := make([]uint32, 2*len(x.directory))
		for i := range doubled {
			doubled[i] = x.directory[i/2]
		}
		x.directory, x.depth = doubled, depth
	}
	var old page
	var halves [2]page
	uses := [2]pageUse{{depth: depth}, {depth: depth}}
	x.readPage(number, &old)
	for s := range old.all {
		half := s.hash >> (32 - depth) & 1
		halves[half].take(s)
		uses[half].slots++
	}
	x.buckets.setRun(number*pageBuckets, halves[0][:])
	if number < x.summaries.length {
		x.summaries.Set(number, summaryOf(&halves[0]))
	}
	for i := range halves[1] {
		x.buckets.Append(halves[1][i])
	}
	x.pages = append(x.pages, uses[1])
	x.pages[number] = uses[0]
	upper, width := int(hash>>(32-depth)|1), 1<<(x.depth-depth)
	for i := range width {
		x.directory[upper*width+i] = uint32(len(x.pages) - 1)
	}
}
