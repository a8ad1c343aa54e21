//go:build !headless

package app

import (
	"os"
	"path/filepath"
	"runtime/debug"

	"golang.org/x/sys/windows"

	"lastpiece/app/cli"
	"lastpiece/app/userdata"
)

// fitToTerminal makes up for the terminal that Windows does not give to a program with a window.
func fitToTerminal(program *cli.Program) {
	if kind, _ := windows.GetFileType(windows.Stderr); kind != windows.FILE_TYPE_UNKNOWN {
		return
	}
	program.WindowOnly, program.Errors = true, messageBox{}
	// The program is of more use without a record of its crashes than not at all.
	_ = recordCrashes()
}

func recordCrashes() error {
	folder, err := userdata.Folder()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	record, err := os.OpenFile(filepath.Join(folder, "crashes.txt"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer record.Close()
	return debug.SetCrashOutput(record, debug.CrashOptions{})
}

// A messageBox shows each write, and waits until it has been read.
type messageBox struct{}

func (messageBox) Write(message []byte) (int, error) {
	text, err := windows.UTF16PtrFromString(string(message))
	if err != nil {
		return 0, err
	}
	_, err = windows.MessageBox(0, text, windows.StringToUTF16Ptr("Lastpiece"), windows.MB_ICONWARNING)
	return len(message), err
}
