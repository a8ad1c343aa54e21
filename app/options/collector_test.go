package options

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyALargeHeapIsCollectedSooner(t *testing.T) {
	t.Setenv("GOGC", "")
	synctest.Test(t, func(t *testing.T) {
		go LimitGarbage(t.Context())
		percentWith := func(bytes int) uint64 {
			held, percent := make([]byte, bytes), []metrics.Sample{{Name: "/gc/gogc:percent"}}
			runtime.GC()
			time.Sleep(heapCheckInterval)
			synctest.Wait()
			runtime.KeepAlive(held)
			metrics.Read(percent)
			return percent[0].Value.Uint64()
		}
		if large, small := percentWith(2*largeHeap), percentWith(0); large != tightGarbage || small != usualGarbage {
			t.Errorf("a large heap may grow by %d%%, and a small one by %d%%", large, small)
		}
	})
}
