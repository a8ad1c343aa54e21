package prover

import (
	"math/rand/v2"
	"testing"

	"lastpiece/board"
)

func TestTheTableKeepsCostlyRecordsThroughGrowthAndOverflow(t *testing.T) {
	table, err := newTable(3 * chunkBytes)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = table.close() }()
	random, costly := rand.New(rand.NewPCG(1, 1)), map[board.Hash]record{}
	for i := range 8 * len(table.buckets) {
		hash := board.Hash(random.Uint64())
		s, r := table.claim(hash)
		r.addWork(1, 0)
		if i%200 == 0 {
			r.addWork(uint64(1000+i), 0)
			costly[hash] = r
		}
		s.write(hash, r)
		table.noteAdded(1)
	}
	if size := table.size.Load(); size != uint64(len(table.buckets)) {
		t.Errorf("the table grew to %d of %d buckets", size, len(table.buckets))
	}
	for hash, want := range costly {
		if got := table.load(hash); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestATornSlotMatchesNoPosition(t *testing.T) {
	var s slot
	s.write(7, record{1, 2, 3})
	s.results = 4
	if hash, _ := s.read(); hash == 7 {
		t.Error("a record with another's results still matches")
	}
}

func TestARecordIsNearlyForALengthByItsEstimatesOrItsLoss(t *testing.T) {
	var searched, unlimited, refuted record
	searched.setEstimate(value{proof: 1, disproof: 1}, 40)
	unlimited.setEstimate(value{proof: 1, disproof: 1}, anyLength)
	refuted.setLoss(lost(40, 0, certain))
	for left, want := range map[board.Plies]bool{4: false, 42: true, 40 + nearLengths: true, 42 + nearLengths: false} {
		if searched.isNearlyFor(left) != want || refuted.isNearlyFor(left) != want || unlimited.isNearlyFor(left) || searched.isNearlyFor(40) {
			t.Errorf("with %d plies left, want %v of the records for 40, and false of an unlimited one", left, want)
		}
	}
}
