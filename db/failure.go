package db

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/mattn/go-sqlite3"

	"lastpiece/db/lsm"
)

var (
	// ErrDiskFull marks a write that found no room: on the disk, in a quota, or under a limit on a file's size.
	ErrDiskFull = errors.New("the disk is full")
	// errReadOnly marks a file or a folder that may not be written. SQLite needs to write beside a file even to read it.
	errReadOnly = errors.New("the file or its folder is read-only")
)

// causeOf gives the one of our errors that a failure of SQLite or of the system amounts to, or nil.
func causeOf(err error) error {
	failure, _ := errors.AsType[sqlite3.Error](err)
	switch {
	case failure.Code == sqlite3.ErrFull, errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG),
		// SQLite gives no reason when it cannot grow the log's index.
		failure.ExtendedCode == errIndexSize:
		return ErrDiskFull
	case failure.Code == sqlite3.ErrReadonly, errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS),
		// The driver's own errors match only by number, and Windows has other numbers.
		errors.Is(failure.SystemErrno, fs.ErrPermission),
		// When SQLite cannot create a file, it tries to read it instead, and reports that it is missing.
		failure.Code == sqlite3.ErrCantOpen && errors.Is(err, syscall.ENOENT):
		return errReadOnly
	case failure.Code == sqlite3.ErrCorrupt, failure.Code == sqlite3.ErrNotADB, errors.Is(err, lsm.ErrDamaged):
		return ErrDamaged
	}
	return nil
}

// errIndexSize is SQLITE_IOERR_SHMSIZE, which the driver does not name.
const errIndexSize = sqlite3.ErrNoExtended(10 | 19<<8)

// withCause puts a failure in a user's words, where it is one that a user can do something about.
func withCause(err error) error {
	if cause := causeOf(err); cause != nil && !errors.Is(err, cause) {
		return fmt.Errorf("%w (%w)", cause, err)
	}
	return err
}

// An advisedError ends with what to do about it.
type advisedError struct {
	error
	remedy string
}

func (e advisedError) Error() string { return e.error.Error() + "; " + e.remedy }

func (e advisedError) Unwrap() error { return e.error }

// withRemedy is withCause for a failure of the database itself.
func withRemedy(err error) error {
	if errors.As(err, new(advisedError)) {
		return err
	}
	switch err = withCause(err); {
	case errors.Is(err, ErrDiskFull):
		return advisedError{err, "what was saved is whole: make room, and run the command again"}
	case errors.Is(err, errReadOnly):
		return advisedError{err, "nothing was changed: allow writing there, or copy the file, and its -wal file if it has one, to a folder of your own"}
	case errors.Is(err, ErrDamaged):
		return advisedError{err, "go back to a backup, or see whether `lastpiece check` can repair it"}
	case errors.Is(err, ErrNewer):
		return advisedError{err, "nothing was changed: update Lastpiece to open it"}
	}
	return err
}
