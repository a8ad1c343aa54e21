package tablebase

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"lastpiece/board"
)

// A symbol is a value's place among those of one side of a table, in rising order from 1. Zero stands for no neighbour.
type symbol uint16

// A position is coded in the context of two that came before it in its half of a row: the last one with the same contact, and the
// last one on the runner's file. The second counts only by its distance from the first, which keeps the model small
// enough for the processor's cache.
const (
	farthest          = 7
	distances         = 2*farthest + 2
	contextsPerSymbol = 2 * distances
)

// neighbours remembers the symbols that form the contexts within a row.
type neighbours struct {
	byContact [2]symbol
	byFile    [8]symbol
}

func (n *neighbours) context(s board.Square, contact board.Bitboard) int {
	touch := int(contact >> (s & 63) & 1)
	last, below := int(n.byContact[touch]), int(n.byFile[s&7])
	distance := min(max(below-last, -farthest), farthest) + farthest
	if below == 0 {
		distance = distances - 1
	}
	return last*contextsPerSymbol + touch*distances + distance
}

func (n *neighbours) note(s board.Square, contact board.Bitboard, found symbol) {
	n.byContact[contact>>(s&63)&1], n.byFile[s&7] = found, found
}

// A model is the statistics of one side of a table, read in place from the file.
type model struct {
	// values has two bytes for each symbol, and starts has four for each context: where its list begins in lists.
	values, starts []byte
	// lists has four bytes an entry, the likeliest symbol first: where its share ends, and the symbol.
	lists []byte
}

const (
	valueBytes = 2
	startBytes = 4
	entryBytes = 4
)

func readModel(data []byte) model {
	symbols := int(binary.LittleEndian.Uint16(data))
	values, rest := data[2:][:symbols*valueBytes], data[2+symbols*valueBytes:]
	return model{values, rest[:symbols*contextsPerSymbol*startBytes], rest[symbols*contextsPerSymbol*startBytes:]}
}

// decode reads the values of the first stored positions of half a row from a code that has length bytes.
// It returns the last, and stores them all if it is given a row.
func (m *model) decode(code []byte, length int, squares, contact board.Bitboard, into *row) value {
	var near neighbours
	var found symbol
	offset, width, next := leadingWord(code, length), uint64(math.MaxUint64), 8
	for ; squares != 0; squares = squares.Rest() {
		s, unit := squares.First(), width>>shareBits
		at := int(binary.LittleEndian.Uint32(m.starts[near.context(s, contact)*startBytes:]))
		entry := binary.LittleEndian.Uint32(m.lists[at:])
		start, end := uint64(0), unit*uint64(uint16(entry))
		for offset >= end {
			at += entryBytes
			entry = binary.LittleEndian.Uint32(m.lists[at:])
			start, end = end, unit*uint64(uint16(entry))
		}
		offset, width, found = offset-start, end-start, symbol(entry>>16)
		if width < 1<<wordBits {
			offset = offset<<wordBits | leadingWord(code[min(next, length):], length-next)>>wordBits
			width <<= wordBits
			next += wordBits / 8
		}
		near.note(s, contact, found)
		if into != nil {
			into[s&63] = m.value(found)
		}
	}
	return m.value(found)
}

func (m *model) value(s symbol) value {
	return value(binary.LittleEndian.Uint16(m.values[int(s)*valueBytes:]))
}

func (m *model) hasLongWin() bool {
	for s := range symbol(len(m.values) / valueBytes) {
		if v := m.value(s); v.isLong() && !v.heldByRule() {
			return true
		}
	}
	return false
}

// An event is a symbol in a context, as an index: context * number of symbols + symbol.
type event uint32

// A modeller gathers the statistics of one side of a table.
type modeller struct {
	values  []value
	symbols [1 << 16]symbol
	// counts and shares have an entry for each event.
	counts []uint32
	shares []share
}

// newModeller counts the events in the chunks. list fills a chunk.
func newModeller(ctx context.Context, threads threadGroup, chunks [][]storedRow, list func(chunk int)) (*modeller, error) {
	m, present := &modeller{values: []value{noValue}}, make([][1 << 16]bool, threads.size())
	err := threads.each(ctx, len(chunks), func(thread, chunk int) error {
		list(chunk)
		seen := &present[thread]
		for _, r := range chunks[chunk] {
			for squares := r.stored; squares != 0; squares = squares.Rest() {
				seen[r.values[squares.First()&63]] = true
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for v := range m.symbols {
		for thread := range present {
			if present[thread][v] && m.symbols[v] == 0 {
				m.symbols[v] = symbol(len(m.values))
				m.values = append(m.values, value(v))
			}
		}
	}
	return m, m.count(ctx, threads, chunks)
}

func (m *modeller) count(ctx context.Context, threads threadGroup, chunks [][]storedRow) error {
	events, byThread := len(m.values)*contextsPerSymbol*len(m.values), make([][]uint32, threads.size())
	for thread := range byThread {
		byThread[thread] = make([]uint32, events)
	}
	err := threads.each(ctx, len(chunks), func(thread, chunk int) error {
		var buffer [64]event
		counts := byThread[thread]
		for _, r := range chunks[chunk] {
			for _, half := range halves {
				for _, e := range m.events(r, half, &buffer) {
					counts[e]++
				}
			}
		}
		return nil
	})
	m.counts, m.shares = byThread[0], make([]share, events)
	for _, counts := range byThread[1:] {
		for e, count := range counts {
			m.counts[e] += count
		}
	}
	return err
}

func (m *modeller) events(r storedRow, half board.Bitboard, buffer *[64]event) []event {
	var near neighbours
	count, symbols := 0, len(m.values)
	for squares := r.stored & half; squares != 0; squares = squares.Rest() {
		s := squares.First() & 63
		found := m.symbols[r.values[s]]
		buffer[count&63] = event(near.context(s, r.contact)*symbols + int(found))
		near.note(s, r.contact, found)
		count++
	}
	return buffer[:count]
}

// rareContext is the count below which a list of its own costs a context more than it saves.
// Rare contexts that differ only in distance share one.
const rareContext = 400

// appendModel works the shares out and writes them as readModel expects.
func (m *modeller) appendModel(file []byte) []byte {
	symbols := len(m.values)
	file = binary.LittleEndian.AppendUint16(file, uint16(symbols))
	for _, v := range m.values {
		file = binary.LittleEndian.AppendUint16(file, uint16(v))
	}
	var lists []byte
	starts := make([]uint32, symbols*contextsPerSymbol)
	addList := func(counts []uint32, contexts ...int) {
		shares, start := make([]share, symbols), uint32(len(lists))
		lists = appendList(lists, counts, shares)
		for _, context := range contexts {
			starts[context] = start
			copy(m.shares[context*symbols:], shares)
		}
	}
	for group := 0; group < len(starts); group += distances {
		var rare []int
		pooled := make([]uint32, symbols)
		for context := group; context < group+distances; context++ {
			counts := m.counts[context*symbols:][:symbols]
			if total(counts) >= rareContext {
				addList(counts, context)
				continue
			}
			rare = append(rare, context)
			for s, count := range counts {
				pooled[s] += count
			}
		}
		addList(pooled, rare...)
	}
	for _, start := range starts {
		file = binary.LittleEndian.AppendUint32(file, start)
	}
	return append(file, lists...)
}

func total(counts []uint32) (sum uint64) {
	for _, count := range counts {
		sum += uint64(count)
	}
	return sum
}

// appendList divides allShares among the symbols that occur, at least one each.
func appendList(lists []byte, counts []uint32, shares []share) []byte {
	var present []symbol
	for s, count := range counts {
		if count > 0 {
			present = append(present, symbol(s))
		}
	}
	slices.SortStableFunc(present, func(a, b symbol) int { return cmp.Compare(counts[b], counts[a]) })
	sum, divisible := total(counts), uint64(allShares-len(present))
	var counted uint64
	var start uint16
	for i, s := range present {
		counted += uint64(counts[s])
		end := uint16(counted*divisible/sum) + uint16(i+1)
		shares[s] = share{start, end - start}
		lists = binary.LittleEndian.AppendUint32(lists, uint32(s)<<16|uint32(end))
		start = end
	}
	return lists
}
