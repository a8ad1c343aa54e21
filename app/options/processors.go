package options

import (
	"runtime"
	"sync"
)

// ReserveProcessors gives the number of cores, and lets Go run more threads than that. With a search on each of Go's
// processors, every call into SQLite would queue for the end of a 10 ms time slice, whereas the system wakes a thread at once.
var ReserveProcessors = sync.OnceValue(func() int {
	cores := runtime.GOMAXPROCS(0)
	// A run and the building of tables may each take every core.
	runtime.GOMAXPROCS(2*cores + 2)
	return cores
})
