package options

import (
	"strings"
	"testing"

	"lastpiece/board/proof"
	"lastpiece/enginepool"
)

func TestAmountsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]proof.Nodes{"20M": 2e7, "20m": 2e7, "67.1 M": 671e5, "10,000": 1e4, "9999": 0, "101G": 0, "-1M": 0, "": 0} {
		// A fraction is rounded down, from binary.
		if got, err := ParsePatience(text); want-got > 1 || (err == nil) != (want > 0) {
			t.Errorf("a patience of %q is %d, %v", text, got, err)
		}
	}
	for text, want := range map[string]enginepool.Bytes{"2GiB": 2 << 30, "2 gb": 2e9, "1MiB": 1 << 20, "512": 0, "17TiB": 0} {
		if got, err := ParseMemory(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("a memory of %q is %d, %v", text, got, err)
		}
	}
}

func FuzzOptions(f *testing.F) {
	for _, text := range []string{"4", "2 GiB", "20M", " Skill Level = 3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if threads, err := ParseThreads(text); Threads.Holds(threads) != (err == nil) {
			t.Errorf("%d threads, %v", threads, err)
		}
		if memory, err := ParseMemory(text); Memory.Holds(memory) != (err == nil) {
			t.Errorf("%d bytes, %v", memory, err)
		}
		if patience, err := ParsePatience(text); Patience.Holds(patience) != (err == nil) {
			t.Errorf("%d nodes, %v", patience, err)
		}
		options, _ := AddEngineOption(nil, text)
		for name := range options {
			if name == "" || strings.Contains(name, "=") {
				t.Errorf("an option is named %q", name)
			}
		}
	})
}
