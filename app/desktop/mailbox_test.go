package desktop

import (
	"slices"
	"testing"
	"time"
)

func TestAwaitedNewsRunsOnceAndInOrder(t *testing.T) {
	batches := make(chan func(), 3)
	box := &mailbox{deliver: func(batch func()) { batches <- batch }}
	var heard []int
	hear := func(number int) { box.post(func() { heard = append(heard, number) }) }
	hear(1)
	go func() {
		hear(2)
		hear(3)
	}()
	box.emptyUntil(func() bool { return len(heard) == 3 }, time.Minute)
	(<-batches)()
	box.emptyUntil(func() bool { return false }, time.Millisecond)
	if !slices.Equal(heard, []int{1, 2, 3}) {
		t.Errorf("heard %v", heard)
	}
}
