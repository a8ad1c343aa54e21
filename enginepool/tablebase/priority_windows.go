package tablebase

import "golang.org/x/sys/windows"

func lowerThreadPriority() {
	// THREAD_PRIORITY_BELOW_NORMAL is -1.
	const belowNormal = ^uintptr(0)
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadPriority").Call(uintptr(windows.CurrentThread()), belowNormal)
}
