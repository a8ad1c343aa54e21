//go:build unix

package uci

import (
	"io/fs"
	"os/exec"
	"syscall"
)

// systemFolders hold packaged engines, and are often missing from PATH.
var systemFolders = []string{"/usr/games", "/usr/local/games", "/opt/homebrew/bin"}

func isProgram(file fs.FileInfo) bool { return file.Mode()&0o111 != 0 }

// startTethered starts a command that dies, with its children, when cut is called or this process ends.
//
// The command joins the process group of a shell that waits on a pipe from us and then kills the group. The kernel
// closes that pipe even when we are killed. Linux's parent-death signal would miss an engine behind a wrapper script.
func startTethered(command *exec.Cmd) (cut func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "trap '' HUP; read line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tether, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	cut = func() {
		_ = tether.Close()
		_ = guard.Wait() // It always ends by its own signal.
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := command.Start(); err != nil {
		cut()
		return nil, err
	}
	return cut, nil
}
