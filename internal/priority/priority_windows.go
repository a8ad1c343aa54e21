package priority

import "golang.org/x/sys/windows"

// LowerThread lowers the priority of the calling thread.
func LowerThread() {
	// THREAD_PRIORITY_BELOW_NORMAL is -1.
	const belowNormal = ^uintptr(0)
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadPriority").Call(uintptr(windows.CurrentThread()), belowNormal)
}
