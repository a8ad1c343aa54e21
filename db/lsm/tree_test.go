package lsm

import (
	"bytes"
	"encoding/hex"
	"errors"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// A file is Blobs in memory. A clone of it is a transaction.
type file map[ID][]byte

func (f file) Read(first ID, count int) (blobs [][]byte, _ error) {
	for i := range ID(count) {
		blobs = append(blobs, f[first+i])
	}
	return blobs, nil
}

func (f file) Unused() (unused ID, _ error) {
	for id := range f {
		unused = max(unused, id+1)
	}
	return unused, nil
}

func (f file) Write(first ID, blobs [][]byte) error {
	for i, blob := range blobs {
		f[first+ID(i)] = blob
	}
	return nil
}

func (f file) Delete(first ID, count int) error {
	for i := range ID(count) {
		if f[first+i] == nil {
			return errors.New("a blob was deleted twice")
		}
		delete(f, first+i)
	}
	return nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, f file, cache *Cache) *Tree {
	t.Helper()
	tree, err := Open(f, cache)
	must(t, err)
	return tree
}

func randomKeys(random *rand.Rand, count int) []Key {
	keys := make([]Key, count)
	for i := range keys {
		for j := range random.IntN(KeySize + 1) {
			keys[i][j] = byte(random.IntN(3))
		}
	}
	return keys
}

// An entry is what a model knows of a key. Each bit of members stands for one.
type entry struct {
	value   []byte
	members uint8
}

func (e entry) set() (set Set) {
	for member := range byte(8) {
		if e.members>>member&1 == 1 {
			set = append(set, SetOf([]byte{member})...)
		}
	}
	return set
}

type model map[Key]entry

func (m model) check(t *testing.T, tree *Tree, keys []Key, from Key) {
	t.Helper()
	for _, key := range keys {
		value, err := tree.Value(key)
		must(t, err)
		set, err := tree.Set(key)
		must(t, err)
		if !bytes.Equal(value, m[key].value) || !bytes.Equal(set, m[key].set()) {
			t.Fatalf("%x has %.4x and %x, not %.4x and %x", key, value, set, m[key].value, m[key].set())
		}
	}
	var got, want []Key
	must(t, tree.Scan(from, func(r *Record) bool {
		if !bytes.Equal(r.Value, m[r.Key].value) || !bytes.Equal(r.Set, m[r.Key].set()) {
			t.Fatalf("a scan gives %x the wrong record", r.Key)
		}
		if len(r.Value)+len(r.Set) > 0 {
			got = append(got, r.Key)
		}
		return true
	}))
	for key, e := range m {
		if len(e.value)+int(e.members) > 0 && compareKeys(&key, &from) >= 0 {
			want = append(want, key)
		}
	}
	if slices.SortFunc(want, func(a, b Key) int { return bytes.Compare(a[:], b[:]) }); !slices.Equal(got, want) {
		t.Fatalf("a scan finds %d keys of %d", len(got), len(want))
	}
}

// reachable counts the blobs that the manifest leads to.
func reachable(t *testing.T, tree *Tree) int {
	count := 1
	for i := range tree.runs {
		c, err := tree.cursorOn(&tree.runs[i], nil, tree.passedIn(i))
		must(t, err)
		for count++; c.segment < c.directory.len(); c.segment++ {
			count += 1 + segmentIn(c.directory, c.segment).blocks
		}
	}
	return count
}

func TestATreeBehavesLikeAMap(t *testing.T) {
	random, stored, cache, known := rand.New(rand.NewPCG(1, 1)), file{}, NewCache(), model{}
	// Large values make a run of a few hundred records span several segments.
	keys, noise, mostMerges := randomKeys(random, 2000), make([]byte, 4000), 0
	for i := range noise {
		noise[i] = byte(random.Uint32())
	}
	for round := range 300 {
		transaction, changed := maps.Clone(stored), maps.Clone(known)
		tree := open(t, transaction, cache)
		for range 1 + random.IntN(1<<random.IntN(7)) {
			r := Record{Key: keys[random.IntN(len(keys))]}
			e := changed[r.Key]
			if member := byte(random.IntN(16)); member < 8 {
				r.Set, e.members = SetOf([]byte{member}), e.members|1<<member
			} else {
				r.Value = noise[random.IntN(1000):][:[]int{0, 7, 1100, 3000}[random.IntN(4)]]
				e.value = r.Value
			}
			tree.Put(r)
			changed[r.Key] = e
		}
		sample := keys[random.IntN(len(keys)-50):][:50]
		if round%10 == 0 {
			changed.check(t, tree, sample, Key{})
		}
		if round%140 == 139 {
			must(t, tree.Rewrite(func(r *Record) error {
				if r.Key[3] == 1 {
					r.Value, r.Set = nil, nil
					delete(changed, r.Key)
				}
				return nil
			}))
		}
		must(t, tree.Flush(Pace{Small: 2, Step: 3}))
		if random.IntN(8) > 0 {
			stored, known = transaction, changed
			tree.Committed()
		}
		tree = open(t, stored, cache)
		known.check(t, tree, sample, keys[random.IntN(len(keys))])
		merges := 0
		for _, r := range tree.runs {
			merges += min(r.inputs, 1)
		}
		mostMerges = max(mostMerges, merges)
		if len(stored) > 0 && reachable(t, tree) != len(stored) || len(tree.runs) > 3*bits.Len(uint(len(keys))) {
			t.Fatalf("%d runs reach %d blobs of %d", len(tree.runs), reachable(t, tree), len(stored))
		}
	}
	known.check(t, open(t, stored, &Cache{}), keys, Key{})
	if mostMerges < 2 {
		t.Errorf("only %d merges were under way at once, so the test shows little", mostMerges)
	}
}

// filled holds each key as its own value, in one run.
func filled(t testing.TB, keys []Key) file {
	stored := file{}
	tree := open(t, stored, &Cache{})
	for _, key := range keys {
		tree.Put(Record{Key: key, Value: key[:]})
	}
	must(t, tree.Flush(DefaultPace))
	return stored
}

func TestForgottenIndexesAreReadAgain(t *testing.T) {
	keys := randomKeys(rand.New(rand.NewPCG(2, 2)), 100)
	stored := filled(t, keys)
	tree := open(t, stored, NewCache())
	want, err := tree.Value(keys[0])
	must(t, err)
	tree.ForgetIndexes()
	if got, err := tree.Value(keys[0]); err != nil || len(got) == 0 || string(got) != string(want) {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
	clear(stored)
	must(t, lookUpFailure(tree, keys[0]))
	if tree.ForgetIndexes(); lookUpFailure(tree, keys[0]) == nil {
		t.Error("an index is still in memory")
	}
}

func lookUpFailure(tree *Tree, key Key) error {
	_, err := tree.Value(key)
	return err
}

func TestDamageToAnyBlobIsAnErrorAndNoWrongAnswer(t *testing.T) {
	keys := randomKeys(rand.New(rand.NewPCG(2, 2)), 200)
	sound := filled(t, keys)
	for id, blob := range sound {
		flipped := bytes.Clone(blob)
		flipped[len(flipped)/2] ^= 1
		for _, damage := range [][]byte{nil, flipped, sound[(id+1)%ID(len(sound))]} {
			stored := maps.Clone(sound)
			stored[id] = damage
			tree, err := Open(stored, &Cache{})
			for i := 0; i < len(keys) && err == nil; i++ {
				var value []byte
				if value, err = tree.Value(keys[i]); err == nil && !bytes.Equal(value, keys[i][:]) {
					t.Fatalf("blob %d: %x has %x", id, keys[i], value)
				}
			}
			if !errors.Is(err, ErrDamaged) {
				t.Errorf("blob %d: got %v", id, err)
			}
		}
	}
}

func TestALookUpWithoutATransactionFailsOnceItsBlobsAreGone(t *testing.T) {
	keys, cache := randomKeys(rand.New(rand.NewPCG(3, 3)), 10), &Cache{}
	stored := filled(t, keys)
	open(t, stored, cache)
	// Another process merges the run away.
	other := open(t, stored, &Cache{})
	other.Put(Record{Key: keys[0], Value: []byte{1}})
	must(t, other.Flush(DefaultPace))
	if _, err := Latest(stored, cache).Value(keys[0]); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
	open(t, stored, cache)
	if value, err := Latest(stored, cache).Value(keys[0]); err != nil || !bytes.Equal(value, []byte{1}) {
		t.Errorf("got %x, %v", value, err)
	}
}

func TestTheBytesOfBlocksAndFiltersAreFixed(t *testing.T) {
	first, second := Key{1, 2, 3}, Key{1, 2, 4, 0, 5, 25: 6}
	block := appendRecord(nil, &Key{}, &Record{Key: first, Value: []byte{9}})
	block = appendRecord(block, &first, &Record{Key: Key{1, 2, 4}, Set: SetOf([]byte{7, 8})})
	if got := hex.EncodeToString(block); got != "0003020001020309"+"0201000304020708" {
		t.Errorf("the block is %s", got)
	}
	if got := (ref{1, 2}).checksum(filterOf([]hash{hashOf(&first), hashOf(&second)})); got != 0x536502b3 || hashOf(&second).line != 0xe22feb27ad517085 {
		t.Errorf("the filter's checksum is %#x, and a line's hash %#x", got, hashOf(&second).line)
	}
}

func TestAFilterTurnsAwayMostAbsentKeys(t *testing.T) {
	const count = 10_000
	var hashes []hash
	for i := range 2 * count {
		hashes = append(hashes, hashOf(&Key{7: byte(i), 12: byte(i >> 8)}))
	}
	f, passed := filterOf(hashes[:count]), 0
	for _, h := range hashes[count:] {
		if f.mayHold(h) {
			passed++
		}
	}
	if passed > count/100 {
		t.Errorf("%d of %d pass", passed, count)
	}
}

// FuzzBlob stands for a made-up file, whose checksums are right, or for a damaged one.
func FuzzBlob(f *testing.F) {
	keys := randomKeys(rand.New(rand.NewPCG(4, 4)), 5)
	sound := filled(f, keys)
	tree := open(f, sound, &Cache{})
	directory, err := tree.directoryOf(&tree.runs[0])
	must(f, err)
	index := segmentIn(directory, 0).index
	refs := []ref{manifestRef, tree.runs[0].directory, index, index.plus(1)}
	for i, r := range refs {
		content, err := tree.read(r)
		must(f, err)
		f.Add(uint8(i), content)
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		stored, r := maps.Clone(sound), refs[int(which)%len(refs)]
		if stored[r.id] = content; which < 128 {
			stored[r.id] = r.seal(bytes.Clone(content))
		}
		tree, err := Open(stored, &Cache{})
		if err == nil {
			_, lookUpErr := tree.Set(keys[0])
			_, salvageErr := Salvage(tree, func(*Record) bool { return true })
			err = errors.Join(lookUpErr, salvageErr, CheckDirectories(tree), tree.Scan(keys[1], func(*Record) bool { return true }))
		}
		if err != nil && !errors.Is(err, ErrDamaged) {
			t.Error(err)
		}
	})
}
