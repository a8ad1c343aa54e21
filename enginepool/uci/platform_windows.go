package uci

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// systemFolders is empty: Windows has no usual place for engines.
var systemFolders []string

func isProgram(file fs.FileInfo) bool {
	return slices.Contains([]string{".exe", ".bat", ".cmd"}, strings.ToLower(filepath.Ext(file.Name())))
}

// startTethered starts a command that dies, with its children, when cut is called or this process ends.
//
// The command joins a job that is killed when its last handle closes, and we hold the only one.
func startTethered(command *exec.Cmd) (cut func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	cut = func() { _ = windows.CloseHandle(job) }
	if err := startInJob(command, job); err != nil {
		cut()
		return nil, err
	}
	return cut, nil
}

func startInJob(command *exec.Cmd, job windows.Handle) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if err := command.Start(); err != nil {
		return err
	}
	child, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(command.Process.Pid))
	if err == nil {
		err = windows.AssignProcessToJobObject(job, child)
		_ = windows.CloseHandle(child)
	}
	if err != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	return err
}
