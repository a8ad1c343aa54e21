package priority

import "golang.org/x/sys/unix"

// LowerThread stops short of the lowest priority: the garbage collector waits for every thread, so one that
// starves holds the whole program up.
func LowerThread() {
	const niceness = 10
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), niceness)
}
