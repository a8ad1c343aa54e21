package train

import (
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/gofrs/flock"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/internal/wholefile"
)

// A folder keeps a training between runs: its checkpoint, and the samples of its latest rounds.
type folder struct {
	path string
	// rounds are the oldest first.
	rounds []roundSamples
}

type roundSamples struct {
	number           int64
	learned, heldOut *shard
}

// A checkpoint consists of plain numbers, and its memory is its file.
type checkpoint struct {
	// trainer comes first, which puts its blocks on cache lines.
	trainer
	Totals
	variant board.Variant
}

func (c *checkpoint) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(c)), unsafe.Sizeof(*c))
}

func (f *folder) checkpointPath() string { return filepath.Join(f.path, "checkpoint.gz") }

func (f *folder) samplePaths(round int64) (learned, heldOut string) {
	return filepath.Join(f.path, fmt.Sprintf("samples-%06d.gz", round)), filepath.Join(f.path, fmt.Sprintf("validation-%06d.gz", round))
}

// lock creates the folder, and keeps other trainings out of it.
func (f *folder) lock() (unlock func(), _ error) {
	if err := os.MkdirAll(f.path, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(f.path, "lock"))
	if held, err := lock.TryLock(); !held {
		return nil, cmp.Or(err, fmt.Errorf("another training is using %s", f.path))
	}
	return func() { _ = lock.Close() }, nil
}

// sweep removes the samples that were not loaded, and what killed runs left half written.
func (f *folder) sweep() {
	var kept []string
	for _, r := range f.rounds {
		learned, heldOut := f.samplePaths(r.number)
		kept = append(kept, filepath.Base(learned), filepath.Base(heldOut))
	}
	for _, pattern := range []string{"samples-*.gz", "validation-*.gz", wholefile.Pattern} {
		names, _ := fs.Glob(os.DirFS(f.path), pattern)
		for _, name := range names {
			if !slices.Contains(kept, name) {
				_ = os.Remove(filepath.Join(f.path, name))
			}
		}
	}
}

// load reports whether there is a checkpoint. With it come as many of the latest samples as are there and fit.
func (f *folder) load(c *checkpoint, memory enginepool.Bytes) (bool, error) {
	saved, err := readFile(f.checkpointPath())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if len(saved) != len(c.bytes()) {
		return false, fmt.Errorf("%s is for a net of another shape", f.checkpointPath())
	}
	copy(c.bytes(), saved)
	for number := c.Rounds; number > 0 && f.size() < memory; number-- {
		learnedPath, heldOutPath := f.samplePaths(number)
		learned, err := readShard(learnedPath)
		heldOut, heldOutErr := readShard(heldOutPath)
		if err = errors.Join(err, heldOutErr); errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return false, err
		}
		f.rounds = slices.Insert(f.rounds, 0, roundSamples{number, learned, heldOut})
	}
	return true, nil
}

func (f *folder) size() (size enginepool.Bytes) {
	for _, r := range f.rounds {
		size += enginepool.Bytes(len(r.learned.data) + len(r.heldOut.data))
	}
	return size
}

// add stores a round's samples. It drops those that no longer fit, and those of the first third of the training: a weak
// net's costs are not a strong one's.
func (f *folder) add(r roundSamples, memory enginepool.Bytes) error {
	learned, heldOut := f.samplePaths(r.number)
	if err := errors.Join(writeFile(learned, r.learned.data), writeFile(heldOut, r.heldOut.data)); err != nil {
		return err
	}
	f.rounds = append(f.rounds, r)
	for len(f.rounds) > 1 && (f.size() > memory || 3*f.rounds[0].number <= r.number) {
		learned, heldOut := f.samplePaths(f.rounds[0].number)
		if err := errors.Join(os.Remove(learned), os.Remove(heldOut)); err != nil {
			return err
		}
		f.rounds = slices.Delete(f.rounds, 0, 1)
	}
	return nil
}

func readShard(path string) (*shard, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	h, err := shardOf(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return h, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var data []byte
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		data, err = io.ReadAll(unpacked)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, and training can go on without it once it is deleted: %w", path, err)
	}
	return data, nil
}

// writeFile uses gzip for its checksum alone: compressing would take longer than it saves.
func writeFile(path string, data []byte) error {
	return wholefile.Write(path, func(file io.Writer) error {
		packed, err := gzip.NewWriterLevel(file, gzip.NoCompression)
		if err == nil {
			_, err = packed.Write(data)
			err = errors.Join(err, packed.Close())
		}
		return err
	})
}
