package priority

import "golang.org/x/sys/unix"

// LowerThread lowers the priority of the calling thread.
func LowerThread() {
	// PRIO_DARWIN_THREAD and PRIO_DARWIN_BG.
	const thisThread, background = 3, 0x1000
	_ = unix.Setpriority(thisThread, 0, background)
}
