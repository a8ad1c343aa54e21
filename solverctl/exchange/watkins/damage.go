package watkins

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrDamaged marks a file that breaks the format: cut short, with a bad index or an illegal move, or cyclic.
var ErrDamaged = errors.New("not a sound Watkins proof file")

// ErrUnreadable is returned when a mapped file shrinks, or its disk goes away.
var ErrUnreadable = errors.New("the file has shrunk or can no longer be read")

func damagedAt(offset int64, format string, args ...any) error {
	return fmt.Errorf("%w: byte %d: %s", ErrDamaged, offset, fmt.Sprintf(format, args...))
}

// catchFaults turns a fault in mapped memory into a panic, until survive is given its result.
func catchFaults() (before bool) { return debug.SetPanicOnFault(true) }

// survive is deferred by whatever reads the mapped bytes.
func survive(before bool, err *error) {
	debug.SetPanicOnFault(before)
	switch fault := recover().(type) {
	case nil:
	case interface{ Addr() uintptr }:
		*err = ErrUnreadable
	default:
		panic(fault)
	}
}
