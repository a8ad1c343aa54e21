//go:build amd64 || arm64

package cacheline

import "unsafe"

// Prefetch starts loading the two cache lines from an address on. It never faults.
//
//go:noescape
func Prefetch(address unsafe.Pointer)
