package prover

import "golang.org/x/sys/unix"

// preferHugePages spares most page faults and address translations. It is only advice, so a refusal does no harm.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
