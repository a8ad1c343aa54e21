package db

import (
	"context"
	"time"
)

// Watch calls changed, at most once an interval, after any process has committed. It returns when ctx is done.
func (s *Store) Watch(ctx context.Context, interval time.Duration, changed func()) error {
	// SQLite's data version is comparable only on one connection.
	connection, err := s.read.Conn(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	// The first look counts as a change: something may have happened since the caller last read.
	for seen := int64(-1); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		var version int64
		if err := connection.QueryRowContext(ctx, "PRAGMA data_version").Scan(&version); err != nil {
			return err
		}
		if version != seen {
			seen = version
			changed()
		}
	}
}

// Changes signals when the file has changed, in any process, at most once an interval. It closes with ctx.
func (s *Store) Changes(ctx context.Context, interval time.Duration) <-chan struct{} {
	changes := make(chan struct{}, 1)
	go func() {
		defer close(changes)
		// A file that cannot be watched cannot be read either, and the next read says why.
		_ = s.Watch(ctx, interval, func() {
			select {
			case changes <- struct{}{}:
			default:
			}
		})
	}()
	return changes
}
