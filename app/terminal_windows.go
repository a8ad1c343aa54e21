//go:build !headless

package app

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime/debug"

	"golang.org/x/sys/windows"

	"lastpiece/app/cli"
	"lastpiece/app/userdata"
)

// fitToTerminal makes up for the terminal that Windows does not give to a program with a window:
// what it would have printed is shown by finish.
func fitToTerminal(program *cli.Program) (finish func()) {
	if kind, _ := windows.GetFileType(windows.Stderr); kind != windows.FILE_TYPE_UNKNOWN {
		return func() {}
	}
	var said bytes.Buffer
	program.WindowOnly, program.Output, program.Errors = true, &said, &said
	// The program is of more use without a record of its crashes than not at all.
	_ = recordCrashes()
	return func() { showInBox(said.String()) }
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

// showInBox waits until the message has been read.
func showInBox(message string) {
	if text, err := windows.UTF16PtrFromString(message); err == nil && message != "" {
		_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr("Lastpiece"), windows.MB_OK)
	}
}
