package spill

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestAMapIsGosMapAtAnyMemory(t *testing.T) {
	for _, bytes := range []int64{0, 1, 200 << 10} {
		folder := t.TempDir()
		space, random := NewSpace(Limits{bytes, folder}), rand.New(rand.NewPCG(1, uint64(bytes)))
		m, model, order := NewMap[[3]uint32, int](space), map[[3]uint32]int{}, [][3]uint32{}
		for step := range 30_000 {
			key := [3]uint32{2: random.Uint32N(uint32(step) + 3)}
			i, value, found := m.Find(&key)
			if want, has := model[key]; found != has || value != want || found && order[i] != key {
				t.Fatalf("%d bytes, step %d: %v gives %d, %v; want %d, %v", bytes, step, key, value, found, want, has)
			}
			switch {
			case !found:
				m.Add(&key, step)
				model[key], order = step, append(order, key)
			case step%4 == 0:
				m.AddAgain(&key, -1)
				order = append(order, key)
			default:
				m.Set(i, &key, step)
				model[key] = step
			}
			if space != nil && space.held[records]+space.held[buckets] > bytes {
				t.Fatalf("%v bytes are held, over %d", space.held, bytes)
			}
		}
		m.Edit(func(value *int) { *value++ })
		listed := 0
		for i, entry := range m.All() {
			if listed++; entry != m.Get(i) || entry.Key != order[i] || entry.Value != 0 && entry.Value != model[entry.Key]+1 {
				t.Fatalf("%d bytes: entry %d is %v", bytes, i, entry)
			}
		}
		if spilled := m.entries.evicted > 0 && m.index.buckets.evicted > 0; listed != len(order) || spilled != (bytes > 0) || space.Err() != nil {
			t.Errorf("%d bytes: %d of %d listed, spilled: %v, %v", bytes, listed, len(order), spilled, space.Err())
		}
		space.Close()
		if left, _ := os.ReadDir(folder); len(left) > 0 || space != nil && space.held != [2]int64{} {
			t.Errorf("%d bytes: %v is left", bytes, left)
		}
	}
}

func TestKeysThatShareAHashAreToldApart(t *testing.T) {
	m, byHash := NewMap[int, int](nil), map[uint32]int{}
	for key := range 2 * fewEntries {
		m.Add(new(-1-key), 0)
	}
	for key := 0; ; key++ {
		first, met := byHash[hashOf(&key)]
		if !met {
			byHash[hashOf(&key)] = key
			continue
		}
		m.Add(&first, 1)
		if _, _, found := m.Find(&key); found {
			t.Fatalf("%d is taken for %d", key, first)
		}
		m.Add(&key, 2)
		if _, value, _ := m.Find(&key); value != 2 {
			t.Fatalf("%d gives %d", key, value)
		}
		return
	}
}

func TestAnArrayMayGrowWhileItIsListed(t *testing.T) {
	space := NewSpace(Limits{1, t.TempDir()})
	defer space.Close()
	a := NewArray[int](space)
	a.Append(0)
	for i, element := range a.All() {
		if element != i {
			t.Fatalf("element %d is %d", i, element)
		}
		for range min(2, 5000-a.Len()) {
			a.Append(a.Len())
		}
	}
	if a.Len() != 5000 {
		t.Errorf("the listing ended at %d", a.Len())
	}
}

func TestAFailedDiskComesBeforeTheVerdict(t *testing.T) {
	verdict := errors.New("what the wrong answers led to")
	fill := func(space *Space) *Array[int] {
		a := NewArray[int](space)
		for i := range 3 * chunkLength {
			a.Append(i)
		}
		return a
	}
	err := Within(Limits{1, t.TempDir()}, func(space *Space) error {
		a := fill(space)
		_ = a.file.Close()
		a.Get(1)
		return verdict
	})
	if !errors.Is(err, os.ErrClosed) {
		t.Errorf("a failed read gives %v", err)
	}

	missing := filepath.Join(t.TempDir(), "missing")
	work := func(space *Space) error {
		if fill(space).Get(7) != 7 {
			return verdict
		}
		return nil
	}
	if err := Within(Limits{1, missing}, work); err != nil {
		t.Errorf("the system's folder does not stand in: %v", err)
	}
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	if err := Within(Limits{1, missing}, work); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("with no folder at all: %v", err)
	}
}

func TestASortedFindsWhatWasAppendedAndNothingElse(t *testing.T) {
	space, random := NewSpace(Limits{1, t.TempDir()}), rand.New(rand.NewPCG(2, 2))
	defer space.Close()
	s, model := NewSorted(space), map[string]string{}
	var keys []string
	for i := range 12_000 {
		// Some keys begin with others, hundreds share their head, and some values are too long for a block.
		key := fmt.Sprintf("%0*d%s", 11-i/6000*6, i/3, strings.Repeat("\x00", i%3*10))
		if keys = append(keys, key); random.IntN(4) > 0 {
			model[key] = strings.Repeat(string(rune('a'+i%26)), random.IntN(300))
			s.Append([]byte(key), []byte(model[key]))
		}
	}
	reader, listed := s.Reader(), 0
	var next Place
	for _, key := range append(keys, " ", "z") {
		want, has := model[key]
		if place, got, found := reader.Find([]byte(key)); found != has || string(got) != want || has && place != next {
			t.Fatalf("%q gives %q, %v at %d; want %q, %v at %d", key, got, found, place, want, has, next)
		} else if has {
			next++
		}
	}
	for part := range s.Parts() {
		for key, value := range reader.Part(part) {
			if listed++; model[string(key)] != string(value) {
				t.Fatalf("%q is listed with %q", key, value)
			}
		}
	}
	if listed != len(model) || s.blocks.evicted == 0 || s.firsts.evicted == 0 {
		t.Errorf("%d of %d are listed, with %d chunks on disk", listed, len(model), s.blocks.evicted)
	}
}

func TestALentHalfCountsAgainstTheLimit(t *testing.T) {
	const bytes = 1 << 20
	space := NewSpace(Limits{Bytes: bytes, Folder: t.TempDir()})
	fill := func(a *Array[int64]) {
		for range bytes / 4 {
			a.Append(int64(a.Len()))
		}
	}
	own := NewArray[int64](space)
	fill(own)
	half, takeBack := space.Lend()
	other := NewArray[int64](half)
	wantFull := func(when string) {
		if held := space.bytes() + half.bytes(); held > bytes || held < bytes*3/4 || own.Get(7) != 7 {
			t.Errorf("%s, %d bytes are held: %v", when, held, space.Err())
		}
	}
	fill(other)
	wantFull("beside an idle lender")
	var both sync.WaitGroup
	both.Go(func() { fill(own) })
	both.Go(func() { fill(other) })
	both.Wait()
	takeBack()
	fill(own)
	wantFull("once it is taken back")
	other.Free()
	fill(own)
	wantFull("once the half is empty")
	fill(other)
	space.Close()
	if other.Len() != 0 {
		t.Error("the half has outlasted the space")
	}
}

func TestARankedIsAStableSort(t *testing.T) {
	space, random := NewSpace(Limits{1, t.TempDir()}), rand.New(rand.NewPCG(3, 3))
	defer space.Close()
	ranked, want := NewRanked[[2]int](space), [][2]int{}
	for i := range 10_000 {
		element := [2]int{random.IntN(1 + random.IntN(40)), i}
		ranked.Add(element[0], element)
		want = append(want, element)
	}
	slices.SortStableFunc(want, func(a, b [2]int) int { return a[0] - b[0] })
	if !slices.Equal(slices.Collect(ranked.All()), want) || ranked.runs.evicted == 0 {
		t.Errorf("the order is wrong, with %d chunks on disk", ranked.runs.evicted)
	}
}

func TestASummarySparesTheDiskMostSearchesForNewKeys(t *testing.T) {
	space := NewSpace(Limits{1, t.TempDir()})
	defer space.Close()
	m := NewMap[int, int](space)
	const keys = 30_000
	for key := range keys {
		m.Add(&key, key)
	}
	summarised, read := 0, 0
	for key := keys; key < 2*keys; key++ {
		if hash := hashOf(&key); m.index.pageOf(hash) < m.index.summaries.Len() {
			if summarised++; m.index.searchSummary(m.index.pageOf(hash), hash, func(int) bool { return true }) {
				read++
			}
		}
	}
	if summarised < keys/2 || read > summarised/6 {
		t.Errorf("of %d new keys with a summary, %d need the disk", summarised, read)
	}
}

func TestReadersShareWhatASortedKeeps(t *testing.T) {
	const bytes, keys = 3 << 20, 20_000
	space := NewSpace(Limits{bytes, t.TempDir()})
	defer space.Close()
	s := NewSorted(space)
	valueOf := func(i int) string { return strings.Repeat(fmt.Sprintf("%05d", i), 40) }
	for i := range keys {
		s.Append([]byte(valueOf(i)[:5]), []byte(valueOf(i)))
	}
	s.KeepRecent()
	if kept := len(s.recent) * recentAtOnce; kept == recentAtOnce || kept >= s.Parts() || s.blocks.offset(kept-recentAtOnce)+space.allowance() > bytes {
		t.Errorf("%d of %d blocks are kept, beside %d bytes", kept, s.Parts(), space.allowance())
	}
	var readers sync.WaitGroup
	for seed := range uint64(3) {
		readers.Go(func() {
			reader, random := s.Reader(), rand.New(rand.NewPCG(seed, 3))
			for range 10_000 {
				i := random.IntN(keys)
				if place, got, _ := reader.Find([]byte(valueOf(i)[:5])); string(got) != valueOf(i) || place != Place(i) {
					t.Errorf("%d gives %.10q at %d", i, got, place)
					return
				}
			}
		})
	}
	readers.Wait()
	if s.Free(); space.allowance() != bytes || space.Err() != nil {
		t.Errorf("%d bytes are allowed afterwards: %v", space.allowance(), space.Err())
	}
}

func TestACursorFindsKeysInAnyOrderAndTwoSequencesWithoutTheIndex(t *testing.T) {
	const keys = 4 * chunkLength
	space, random := NewSpace(Limits{1, t.TempDir()}), rand.New(rand.NewPCG(4, 4))
	defer space.Close()
	m := NewMap[int, int](space)
	for key := range keys {
		m.Add(&key, -key)
	}
	c := m.Cursor()
	want := func(key int) {
		if value, found := c.Find(&key); found != (key < keys) || found && value != -key {
			t.Fatalf("%d gives %d, %v", key, value, found)
		}
	}
	for range 2000 {
		for key, end := random.IntN(keys+9), random.IntN(4); end >= 0; key, end = key+1, end-1 {
			want(key)
		}
	}
	c = m.Cursor()
	for _, key := range []int{0, 1, keys / 2, keys/2 + 1} {
		want(key)
	}
	m.index.free()
	m.index.start()
	for next := [2]int{2, keys/2 + 2}; next[0] < keys/2 && next[1] < keys; {
		sequence := random.IntN(2)
		want(next[sequence])
		next[sequence]++
	}
}
