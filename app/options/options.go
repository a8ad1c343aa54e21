// Package options reads what a user allows a search, and shares the cores out, in the same way for the commands and for the window.
package options

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"lastpiece/board/proof"
	"lastpiece/enginepool"
)

// A Range is what a setting may be.
type Range[Value ~int | ~int64 | ~uint64] struct{ Least, Most Value }

// The ranges.
var (
	Threads  = Range[int]{1, enginepool.MaxThreads}
	Memory   = Range[enginepool.Bytes]{humanize.MiByte, 16 * humanize.TiByte}
	Patience = Range[proof.Nodes]{1e4, 1e11}
)

// Holds reports whether the value lies in the range.
func (r Range[Value]) Holds(value Value) bool { return r.Least <= value && value <= r.Most }

// OrZero gives zero, which stands for the default, in place of a value outside the range.
func (r Range[Value]) OrZero(value Value) Value {
	if !r.Holds(value) {
		return 0
	}
	return value
}

// ParseThreads reads a number.
func ParseThreads(text string) (int, error) {
	threads, err := strconv.Atoi(text)
	if err != nil || !Threads.Holds(threads) {
		return 0, fmt.Errorf("give a number from 1 to %d", Threads.Most)
	}
	return threads, nil
}

// ParseMemory reads a size such as "2GiB" or "2 gb".
func ParseMemory(text string) (enginepool.Bytes, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || !Memory.Holds(enginepool.Bytes(size)) {
		return 0, errors.New("give a size from 1MiB to 16TiB with its unit, such as 2GiB")
	}
	return enginepool.Bytes(size), nil
}

// ParsePatience reads a count such as "20M".
func ParsePatience(text string) (proof.Nodes, error) {
	// Sizes and counts share their prefixes, and to the reader of sizes "20m" is not twenty thousandths.
	nodes, err := humanize.ParseBytes(text)
	if err != nil || !Patience.Holds(proof.Nodes(nodes)) {
		return 0, errors.New("give a number of nodes from 10k to 100G, such as 500M")
	}
	return proof.Nodes(nodes), nil
}

// AddEngineOption reads "Name=value" into options, which may be nil.
func AddEngineOption(options map[string]string, text string) (map[string]string, error) {
	name, value, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return options, errors.New(`give a name and a value, as in "Hash=512"`)
	}
	if options == nil {
		options = map[string]string{}
	}
	options[name] = strings.TrimSpace(value)
	return options, nil
}
