package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/bits"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"lastpiece/db/lsm"
	"lastpiece/internal/diskspace"
)

var (
	// ErrNotOurs is returned by Open for a file that Lastpiece did not create.
	ErrNotOurs = errors.New("not a Lastpiece database")
	// ErrNewer is returned by Open for a file whose schema this release does not know.
	ErrNewer = errors.New("written by a newer release of Lastpiece")
)

// applicationID is "LPCE", in the place that SQLite's header keeps for the owner of a file.
const applicationID = 0x4c504345

const (
	sharedSettings = "_stmt_cache_size=64&_synchronous=NORMAL"
	readSettings   = sharedSettings + "&_busy_timeout=120000&_cache_size=-16384&_query_only=true"
	// The writer waits in whenFree, since SQLite's own wait cannot be interrupted and sleeps through short turns.
	writeSettings   = sharedSettings + "&_busy_timeout=5&_cache_size=-65536"
	patientSettings = sharedSettings + "&_busy_timeout=120000&_txlock=immediate"
)

// A Store is an open file. It is safe for concurrent use.
type Store struct {
	path        string
	read, write *sql.DB
	cache       *lsm.Cache
}

// Open opens a file and brings its schema up to date. It creates the file and its folder if need be.
func Open(path string) (*Store, error) {
	store, err := open(path)
	if named, ok := err.(namedError); ok { //nolint:errorlint // Only an outermost name can give way to the user's spelling.
		err = named.error
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, withRemedy(err))
	}
	return store, nil
}

func open(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := admit(path); err != nil {
		return nil, err
	}
	// The solver's lock lies beside the file, so every name of the file must lead to the same one.
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	s := &Store{path: path, read: connect(path, readSettings), write: connect(path, writeSettings), cache: lsm.NewCache()}
	openStores.Store(s, nil)
	s.write.SetMaxOpenConns(1)
	s.read.SetMaxIdleConns(8)
	if err := migrate(context.Background(), s); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// admit creates a missing file, empty, and refuses one that is neither empty nor marked as ours. It writes nothing:
// SQLite fails a change of journal mode at once if it meets another writer, so all set-up waits for the lock.
func admit(path string) error {
	info, err := os.Stat(path)
	switch {
	case IsLog(path):
		// SQLite keeps its locks only on a file that it knows as a database, and an empty log would become one.
		return fmt.Errorf("%w, but the log of one", ErrNotOurs)
	case errors.Is(err, os.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0:
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		file := connect(path, patientSettings)
		return errors.Join(file.Ping(), file.Close())
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return ErrNotOurs
	}
	return checkMark(path)
}

// checkMark gives ErrNotOurs for a file that does not carry our application id.
func checkMark(path string) error {
	// An immutable connection takes no lock, replays no journal and makes no file beside this one.
	err := readMark(path, "mode=ro&immutable=1")
	// After a checkpoint that a reader or a crash left half done, the file is whole only together with its journal.
	if failure, ok := errors.AsType[sqlite3.Error](err); ok && failure.Code == sqlite3.ErrCorrupt {
		return readMark(path, "mode=ro")
	}
	return err
}

func readMark(path, settings string) error {
	file := connect(path, settings)
	var id int64
	err := errors.Join(file.QueryRow("PRAGMA application_id").Scan(&id), file.Close())
	if failure, ok := errors.AsType[sqlite3.Error](err); ok && failure.Code == sqlite3.ErrNotADB || err == nil && id != applicationID {
		return ErrNotOurs
	}
	return err
}

const driverName = "lastpiece-sqlite"

func init() {
	sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: func(connection *sqlite3.SQLiteConn) error {
		// Without this, a flush on macOS gets no further than the disk's own cache.
		const flushFully = "PRAGMA fullfsync = ON;"
		// A log that a long read has made large is to shrink again.
		const limitLog = "PRAGMA journal_size_limit = 67108864"
		_, err := connection.Exec(flushFully+limitLog, nil)
		return err
	}})
}

// connect makes a pool, which opens the file when it is first used.
func connect(path, settings string) *sql.DB {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	pool, err := sql.Open(driverName, address.String())
	if err != nil {
		panic("db: the SQLite driver is not registered: " + err.Error())
	}
	return pool
}

// Path is the file's absolute name.
func (s *Store) Path() string { return s.path }

// Room gives the bytes that the file takes with its log, and those that are free on its disk.
func (s *Store) Room() (taken, free uint64, err error) {
	for _, name := range []string{s.path, s.path + "-wal"} {
		if info, err := os.Stat(name); err == nil {
			taken += uint64(info.Size())
		}
	}
	free, err = diskspace.Free(filepath.Dir(s.path))
	return taken, free, err
}

// IsDatabase reports whether a path leads to any Lastpiece database. Unlike reading the file, that keeps SQLite's locks.
func IsDatabase(path string) bool { return !IsLog(path) && isMarked(path, "") }

// IsLog reports whether a path leads to a Lastpiece database's log or to the log's index. It opens neither.
func IsLog(path string) bool {
	return isOpenFile(path, logSuffixes...) || slices.ContainsFunc(logSuffixes, func(suffix string) bool { return isMarked(path, suffix) })
}

// isMarked reports whether a path leads to a database's name with a suffix.
func isMarked(path, suffix string) bool {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	if path, err = filepath.Abs(path); err != nil {
		return false
	}
	path, suffixed := strings.CutSuffix(path, suffix)
	info, err := os.Stat(path)
	return suffixed && err == nil && info.Mode().IsRegular() && checkMark(path) == nil
}

// Close releases the file.
func (s *Store) Close() error {
	defer openStores.Delete(s)
	return errors.Join(s.read.Close(), s.write.Close())
}

// Sync makes what has been committed survive a power cut too, and not only the end of the process.
func (s *Store) Sync(ctx context.Context) error {
	connection, err := connectionOf(ctx, s.write)
	if err != nil {
		return s.named(err)
	}
	defer connection.Close()
	// A checkpoint flushes nothing while a reader holds it back. A commit at this level always flushes the whole log.
	err = whenFree(ctx, connection, fmt.Sprintf("PRAGMA synchronous = FULL; PRAGMA application_id = %d", applicationID))
	_, restoreErr := connection.ExecContext(context.WithoutCancel(ctx), "PRAGMA synchronous = NORMAL")
	if err := errors.Join(err, restoreErr); err != nil {
		return s.named(err)
	}
	return nil
}

// execPatiently runs a rare statement that SQLite must not give up for another writer.
func (s *Store) execPatiently(ctx context.Context, statement string) error {
	pool := connect(s.path, patientSettings)
	_, err := pool.ExecContext(ctx, statement)
	return errors.Join(err, pool.Close())
}

// The pages that the log may hold before they are copied into the file. The least is about SQLite's own setting.
const leastLogPages, mostLogPages = 1 << 10, 1 << 13

// fitLogToFile lets the log grow to at most half of the file. A small solution then needs little room, and in a
// large one not every proof waits for the disk.
func fitLogToFile(t *Tx) {
	var pages uint64
	if t.row("PRAGMA page_count", nil, &pages) && pages >= 4*leastLogPages {
		// Powers of two keep the prepared statements few.
		t.exec(fmt.Sprint("PRAGMA wal_autocheckpoint = ", min(1<<(bits.Len64(pages)-2), mostLogPages)))
	}
}
