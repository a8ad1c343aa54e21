package sharing

import (
	"os"
	"os/exec"
)

// restart runs a program with the same arguments, and waits for it: Windows cannot replace a process.
func restart(path string) error {
	command := exec.Command(path, os.Args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
