//go:build !windows

package sharing

import (
	"os"
	"syscall"
)

// restart runs a program in this process's place, with the same arguments.
func restart(path string) error { return syscall.Exec(path, os.Args, os.Environ()) }
