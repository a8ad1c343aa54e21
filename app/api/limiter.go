package api

import (
	"maps"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A limiter gives each visitor an allowance of calls, which fills up again at a steady rate.
type limiter struct {
	rate  rate.Limit
	burst int

	mutex      sync.Mutex
	allowances map[netip.Addr]*rate.Limiter
	swept      time.Time
}

const (
	// mostVisitors at once take some 20 MB. Further ones wait for the next sweep.
	mostVisitors  = 100_000
	sweepInterval = 10 * time.Second
)

func newLimiter(limit rate.Limit, burst int) *limiter {
	return &limiter{rate: limit, burst: burst, allowances: map[netip.Addr]*rate.Limiter{}}
}

// admit takes one call from a visitor's allowance. A refused call costs none.
func (l *limiter) admit(visitor netip.Addr, now time.Time) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if now.Sub(l.swept) >= sweepInterval {
		l.swept = now
		maps.DeleteFunc(l.allowances, func(_ netip.Addr, a *rate.Limiter) bool { return a.TokensAt(now) >= float64(l.burst) })
	}
	allowance := l.allowances[visitor]
	if allowance == nil {
		if len(l.allowances) >= mostVisitors {
			return tooOften(sweepInterval)
		}
		allowance = rate.NewLimiter(l.rate, l.burst)
		l.allowances[visitor] = allowance
	}
	reservation := allowance.ReserveN(now, 1)
	if wait := reservation.DelayFrom(now); wait > 0 {
		reservation.CancelAt(now)
		return tooOften(wait)
	}
	return nil
}

func tooOften(wait time.Duration) error {
	refused := refusef(http.StatusTooManyRequests, "too many calls: Retry-After says how many seconds to wait")
	refused.retryAfter = wait
	return refused
}
