package db

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked is returned by Lock while another run, in this process or another, holds the lock.
var ErrLocked = errors.New("another run is solving this file")

// lockPatience outlasts a process that holds the lock only to set a new file up.
const lockPatience = time.Second

// Lock takes the solver's lock, which the system releases if the process dies. It does not hinder reads and writes.
func (s *Store) Lock(ctx context.Context) (unlock func() error, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockPatience)
	defer cancel()
	lock := flock.New(s.path + "-lock")
	if _, err = lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrLocked
	} else if err != nil {
		return nil, s.named(err)
	}
	return lock.Unlock, nil
}

// Locked runs work under the solver's lock.
func (s *Store) Locked(ctx context.Context, work func() error) error {
	unlock, err := s.Lock(ctx)
	if err != nil {
		return err
	}
	return errors.Join(work(), unlock())
}
