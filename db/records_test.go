package db

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
)

// randomKeys are distinct positions from random games.
func randomKeys(random *rand.Rand, count int) []board.Key {
	seen, position := map[board.Key]bool{}, board.Start(board.Antichess)
	var keys []board.Key
	for len(keys) < count {
		moves := position.Moves()
		if len(moves) == 0 {
			position = board.Start(board.Antichess)
			continue
		}
		position.Play(moves[random.IntN(len(moves))])
		if !seen[position.Key()] {
			seen[position.Key()], keys = true, append(keys, position.Key())
		}
	}
	return keys
}

func randomWin(random *rand.Rand) proof.Win {
	dtz := 1 + board.Plies(random.IntN(100))
	return proof.Win{Move: board.Move(random.IntN(1 << 15)), Plies: dtz + board.Plies(random.IntN(3000)), DTZ: dtz,
		ShortestDTZ: board.Plies(random.IntN(102)), Trust: proof.Assumed + proof.Trust(random.IntN(3)), Gate: proof.Gate(random.IntN(6)), Basis: proof.Basis(random.IntN(4))}
}

func TestFactsAndEdgesBehaveLikeMaps(t *testing.T) {
	s, random := newStore(t), rand.New(rand.NewPCG(1, 1))
	keys, facts, edges := randomKeys(random, 600), map[board.Key][]proof.Win{}, map[Edge]bool{}
	anyKey := func() board.Key { return keys[random.IntN(len(keys))] }
	for range 20 {
		batch, linked := map[board.Key][]proof.Win{}, []Edge{}
		for range random.IntN(400) {
			batch[anyKey()] = []proof.Win{randomWin(random), randomWin(random)}[:random.IntN(3)]
			linked = append(linked, Edge{anyKey(), keys[random.IntN(2)], board.Move(random.IntN(2))})
		}
		update(t, s, func(tx *Tx) { tx.Facts().PutWins(batch); tx.Facts().PutEdges(linked) })
		for key, wins := range batch {
			facts[key] = wins
		}
		for _, edge := range linked {
			edges[edge] = true
		}

		asked, found := keys[:random.IntN(len(keys))], map[board.Key][]proof.Win{}
		update(t, s, func(tx *Tx) {
			tx.Facts().WinsAt(asked, func(key board.Key, wins []proof.Win) { found[key] = wins })
			for _, key := range asked {
				if !slices.Equal(found[key], facts[key]) || !slices.Equal(tx.Facts().Wins(key), facts[key]) {
					t.Fatalf("got %v and %v, want %v", found[key], tx.Facts().Wins(key), facts[key])
				}
			}
			got := tx.Facts().EdgesTo(slices.Concat(keys, asked)...)
			if len(got) != len(edges) || slices.ContainsFunc(got, func(e Edge) bool { return !edges[e] }) {
				t.Fatalf("got %d edges, want %d", len(got), len(edges))
			}
		})
	}
}

func TestTheBytesOfAWinAreFixed(t *testing.T) {
	move, _ := board.ParseUCI("e2e3")
	got := encodeWins([]proof.Win{{Move: move, Plies: 300, DTZ: 7, ShortestDTZ: 9, Trust: proof.Proven, Gate: proof.MinimaxGate, Basis: proof.OwnEndings}})
	if want := []byte{0x03, 0x14, 0x01, 0x2c, 7, 9, 0b010_101_11}; !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func FuzzDecodeWins(f *testing.F) {
	f.Add([]byte{0x03, 0x14, 0x01, 0x2c, 7, 9, 0x57})
	f.Add([]byte{0, 0, 0, 0, 0, 0, 3})
	f.Fuzz(func(t *testing.T, stored []byte) {
		wins, err := decodeWins(stored)
		if err == nil && (!slices.Equal(encodeWins(wins), stored) || wins[0].Plies < 1) {
			t.Errorf("%x gave %+v", stored, wins)
		}
	})
}

func TestADamagedValueIsAnErrorAndNoWin(t *testing.T) {
	s, key := newStore(t), keyOf(t, "e3")
	update(t, s, func(tx *Tx) { tx.Facts().PutWins(map[board.Key][]proof.Win{key: {{Trust: proof.Proven}}}) })
	err := s.View(t.Context(), func(tx *Tx) error {
		if wins := tx.Facts().Wins(key); len(wins) > 0 {
			t.Errorf("got %+v", wins)
		}
		return nil
	})
	if !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestABoundOnlyRises(t *testing.T) {
	s, key := newStore(t), keyOf(t, "e3")
	update(t, s, func(tx *Tx) {
		for _, atLeast := range []board.Plies{10, 20, 15} {
			tx.Bounds().PutBound(Bound{Position: key, AtLeast: atLeast, Derived: atLeast == 15})
		}
		if got := tx.Bounds().BoundsAt(key); !slices.Equal(got, []Bound{{Position: key, AtLeast: 20}}) {
			t.Errorf("%+v", got)
		}
	})
}

func TestDecisionsAreAppendOnly(t *testing.T) {
	s := newStore(t)
	var made record.Decision
	update(t, s, func(tx *Tx) {
		made = tx.Decisions().AddDecision(record.Decision{Action: record.Override, Author: "a", Line: lineOf(t, "e3 b6"), Move: 5, Solution: 2, Text: "why"})
	})
	for _, statement := range []string{"DELETE FROM decisions", "UPDATE decisions SET move = 6"} {
		if s.Update(t.Context(), func(tx *Tx) error { tx.exec(statement); return nil }) == nil {
			t.Errorf("%s went through", statement)
		}
	}
	update(t, s, func(tx *Tx) {
		samePosition := cmp.Comparer(func(a, b board.Position) bool { return a == b })
		if diff := cmp.Diff([]record.Decision{made}, tx.Decisions().DecisionsAt(keyOf(t, "e3 b6"), board.White, 2), samePosition); diff != "" {
			t.Error(diff)
		}
		if len(tx.Decisions().Overrides(board.White, 1))+len(tx.Decisions().Overrides(board.Black, 2)) > 0 {
			t.Error("it holds for another solution or side")
		}
	})
}

func TestTheBytesOfAnEdgeAreFixed(t *testing.T) {
	// The pawn on e2 and nothing on e3; nothing on b6, and a black pawn on b7.
	got := edgeRecord(Edge{Child: keyOf(t, "e3 b6"), Parent: keyOf(t, ""), Move: lineOf(t, "e3").Moves[0]}).Set
	if want := []byte{7, 0x03, 0x14, 0x10, 41, 0, 49, 9}; !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func FuzzDecodeEdge(f *testing.F) {
	f.Add([]byte{0x03, 0x14, 0x10, 41, 0, 49, 9})
	child := keyOf(f, "e3 b6")
	f.Fuzz(func(t *testing.T, stored []byte) {
		if edge, err := decodeEdge(child, stored); err == nil {
			if again, err := appendEdges(nil, child, edgeRecord(edge).Set); err != nil || !slices.Equal(again, []Edge{edge}) {
				t.Errorf("%x gave %+v, and then %+v, %v", stored, edge, again, err)
			}
		}
	})
}

func TestADamagedBlockCostsOnlyTheFactsAfterTheDamage(t *testing.T) {
	s, random, facts := newStore(t), rand.New(rand.NewPCG(2, 2)), map[board.Key][]proof.Win{}
	for _, key := range randomKeys(random, 600) {
		facts[key] = []proof.Win{randomWin(random)}
	}
	update(t, s, func(tx *Tx) { tx.Facts().PutWins(facts) })
	// Blob 1 is the index, and the blocks follow it.
	update(t, s, func(tx *Tx) { tx.exec("UPDATE blocks SET content = substr(content, 1, 1000) WHERE id = 3") })
	if err := s.View(t.Context(), func(tx *Tx) error { allFacts(tx); return nil }); !errors.Is(err, ErrDamaged) {
		t.Errorf("reading gives %v", err)
	}
	update(t, s, func(tx *Tx) {
		for _, fact := range tx.UnreadableFacts() {
			tx.DeleteUnreadable(fact)
		}
		// The block held about 80, and has lost its second half.
		if lost := len(facts) - len(allFacts(tx)); lost < 30 || lost > 50 {
			t.Errorf("%d facts are lost", lost)
		}
	})
	// Without its index, nothing of a damaged block is saved. The other blocks lose nothing.
	var left int
	update(t, s, func(tx *Tx) {
		left = len(allFacts(tx))
		tx.exec("UPDATE blocks SET content = substr(content, 2) WHERE id IN (1, 4)")
	})
	update(t, s, func(tx *Tx) {
		for _, fact := range tx.UnreadableFacts() {
			tx.DeleteUnreadable(fact)
		}
	})
	update(t, openAt(t, s.Path()), func(tx *Tx) {
		found := 0
		tx.Facts().WinsAt(slices.Collect(maps.Keys(facts)), func(board.Key, []proof.Win) { found++ })
		if lost := left - found; lost < 60 || lost > 100 || found != len(allFacts(tx)) {
			t.Errorf("look-ups find %d facts of %d, and a scan %d", found, left, len(allFacts(tx)))
		}
	})
	update(t, s, func(tx *Tx) { tx.exec("DELETE FROM blocks WHERE id = (SELECT max(id) FROM blocks)") })
	if flaws, err := s.Integrity(t.Context()); len(flaws) != 1 || err != nil {
		t.Errorf("without a directory: %q, %v", flaws, err)
	}
}

func TestRecentWinsFollowTheWritesOfAnyProcess(t *testing.T) {
	s, key, random := newStore(t), keyOf(t, "e3"), rand.New(rand.NewPCG(3, 3))
	for _, writer := range []*Store{s, s, openAt(t, s.Path())} {
		want := []proof.Win{randomWin(random)}
		update(t, writer, func(tx *Tx) { tx.Facts().PutWins(map[board.Key][]proof.Win{key: want}) })
		if writer != s {
			must(t, s.View(t.Context(), func(tx *Tx) error { tx.Facts().AtMost(); return nil }))
		}
		_ = s.Update(t.Context(), func(tx *Tx) error {
			tx.Facts().PutWins(map[board.Key][]proof.Win{key: nil})
			tx.flushTree()
			return errors.New("rolled back")
		})
		if got, err := s.RecentWins(key); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v, want %v", got, err, want)
		}
	}
}

func TestBoundsAreFoundAmongFewKeysAndAmongMany(t *testing.T) {
	s, keys := newStore(t), randomKeys(rand.New(rand.NewPCG(4, 4)), 400)
	want := []Bound{{Position: keys[1], AtLeast: 4}, {Position: keys[1], Clock: 9, AtLeast: 6}}
	update(t, s, func(tx *Tx) {
		for _, bound := range append([]Bound{{Position: keys[0], AtLeast: 2}}, want...) {
			tx.Bounds().PutBound(bound)
		}
		for _, asked := range [][]board.Key{keys[1:5], keys[1:]} {
			if got := tx.Bounds().BoundsAt(slices.Concat(asked, asked)...); !slices.Equal(got, want) {
				t.Errorf("among %d: got %+v", len(asked), got)
			}
		}
	})
}

func TestAReaderWithoutASnapshotMissesNoWinWhileRunsMerge(t *testing.T) {
	const batch = 300
	s, random := newStore(t), rand.New(rand.NewPCG(5, 5))
	keys, win := randomKeys(random, 12*batch), []proof.Win{randomWin(random)}
	// The writer stands for another process, so the readers find blobs gone that their runs had.
	writer, stored := openAt(t, s.Path()), make(chan int)
	var readers errgroup.Group
	for range 2 {
		readers.Go(func() (err error) {
			for count := range stored {
				err = errors.Join(err, s.View(t.Context(), func(tx *Tx) error { tx.Facts().AtMost(); return nil }))
				err = errors.Join(err, s.ViewLatest(t.Context(), func(tx *Tx) error {
					for i := 0; i < count; i += 7 {
						if got := tx.Facts().Wins(keys[i]); !slices.Equal(got, win) {
							t.Errorf("position %d of %d has %v", i, count, got)
						}
					}
					return nil
				}))
			}
			return err
		})
	}
	for first := 0; first < len(keys); first += batch {
		facts := map[board.Key][]proof.Win{}
		for _, key := range keys[first:][:batch] {
			facts[key] = win
		}
		update(t, writer, func(tx *Tx) { tx.Facts().PutWins(facts) })
		stored <- first + batch
	}
	close(stored)
	must(t, readers.Wait())
}
