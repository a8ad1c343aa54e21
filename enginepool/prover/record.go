package prover

import (
	"math"

	"lastpiece/board"
)

// A record is what the table holds of one position, in three words. A win, a lower bound and the estimates of an open
// search stand side by side, because a search for a shorter win needs all three. The zero record knows nothing.
type record struct {
	// estimates holds proof and disproof (16 bits each), and the moves that were tried (32).
	estimates uint64
	// search holds the work done (32 bits), the length bound of the estimates (11), the doubt of the loss (11), and the outlook (10).
	search uint64
	// results holds the win's move (16 bits), plies (16) and DTZ (8), then the loss's plies (16) and clock (8).
	results uint64
}

// A moveSet has a bit for each move, by its index modulo 32.
type moveSet uint32

func moveBit(index int) moveSet { return 1 << (index & 31) }

const (
	winBits  = 1<<40 - 1
	workBits = 1<<32 - 1
	// Length bounds that agree in boundBits share their estimates, which only order the work.
	boundBits = 1<<11 - 1
	doubtBits = 1<<11 - 1
)

func (r *record) work() uint32           { return uint32(r.search) }
func (r *record) tried() moveSet         { return moveSet(r.estimates >> 32) }
func (r *record) winMove() board.Move    { return board.Move(r.results) }
func (r *record) lossPlies() board.Plies { return board.Plies(r.results >> 40) }
func (r *record) bound() board.Plies     { return board.Plies(r.search >> 32 & boundBits) }
func (r *record) outlook() packedOutlook { return packedOutlook(int64(r.search) >> (64 - outlookBits)) }
func (r *record) clearWork()             { r.search &^= workBits }

func (r *record) isFor(left board.Plies) bool { return r.bound() == left&boundBits }

// isNearlyFor reports estimates or a loss for another length bound that is only a few moves off.
func (r *record) isNearlyFor(left board.Plies) bool {
	near := func(bound board.Plies) bool { return bound != 0 && max(bound-left, left-bound) <= nearLengths }
	return !r.isFor(left) && (near(r.bound()) || near(r.lossPlies()))
}

// addWork adds some nodes, with the sum of their outlooks.
func (r *record) addWork(nodes uint64, outlooks outlook) {
	outlooks += r.outlook().unpacked() * outlook(r.work())
	r.search += min(nodes, workBits-r.search&workBits)
	r.search = r.search&(1<<(64-outlookBits)-1) | uint64(pack(outlooks/outlook(r.work())))<<(64-outlookBits)
}

// settles gives the record's win or loss, if one holds at this clock within left plies, for a search with that doubt.
func (r *record) settles(clock, left board.Plies, accepted doubt) (value, bool) {
	if plies, dtz := board.Plies(r.results>>16), board.Plies(uint8(r.results>>32)); plies != 0 && plies <= left && clock+dtz <= board.ClockLimit {
		return won(plies, dtz), true
	}
	within, from, doubt := r.lossPlies(), board.Plies(r.results>>56), doubt(r.search>>43&doubtBits)
	if within != 0 && within >= left && clock >= from && (doubt == certain || doubt == accepted) {
		return lost(within, from, doubt), true
	}
	return value{}, false
}

// estimate gives the record's estimates, if they were made for this length bound.
func (r *record) estimate(left board.Plies) (value, bool) {
	return value{proof: widen(uint16(r.estimates)), disproof: widen(uint16(r.estimates >> 16))}, r.isFor(left) && uint32(r.estimates) != 0
}

// hasLongerWin reports a win that exceeds the length bound, and no search yet for one within it.
func (r *record) hasLongerWin(left board.Plies) bool {
	return board.Plies(r.results>>16) > left && !r.isFor(left)
}

func (r *record) setWin(move board.Move, v value) {
	r.results = r.results&^winBits | uint64(move) | uint64(v.plies)<<16 | uint64(v.clock)<<32
}

func (r *record) setLoss(v value) {
	r.results = r.results&winBits | uint64(v.plies)<<40 | uint64(v.clock)<<56
	r.search = r.search&^(doubtBits<<43) | uint64(v.doubt)<<43
}

func (r *record) setEstimate(v value, left board.Plies) {
	r.estimates = r.estimates&^workBits | uint64(narrow(v.proof)) | uint64(narrow(v.disproof))<<16
	r.search = r.search&^(boundBits<<32) | uint64(left&boundBits)<<32
}

func (r *record) addTried(tried moveSet) { r.estimates |= uint64(tried) << 32 }

// narrow keeps an effort's exponent and 8 bits of its fraction.
func narrow(e effort) uint16   { return uint16(math.Float32bits(float32(e)) >> 15) }
func widen(bits uint16) effort { return effort(math.Float32frombits(uint32(bits) << 15)) }
