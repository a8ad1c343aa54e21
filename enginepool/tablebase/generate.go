package tablebase

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"

	"lastpiece/enginepool"
	"lastpiece/internal/wholefile"
)

// Generated says what Generate did.
type Generated struct {
	// Built counts the tables written, and Kept those that were sound already.
	Built, Kept int
	// Damaged is the files that were found unusable or outdated, and so were due to be built again.
	Damaged []*TableError
}

// Generate builds the materials and all that they depend on, smallest first. It keeps every file whose checksums hold,
// so a run that ctx has stopped resumes when it is called again. Each table can be probed as soon as it is written.
func (s *Set) Generate(ctx context.Context, materials []Material, options Options) (Generated, error) {
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		return Generated{}, fmt.Errorf("cannot make the folder for the tables: %w", err)
	}
	s.sweep()
	var result Generated
	var due []Material
	all, written := WithDependencies(materials...), map[Material]chan struct{}{}
	for _, material := range all {
		if err := ctx.Err(); err != nil {
			return result, err
		}
		failure := s.inspect(material)
		if failure == nil {
			result.Kept++
			continue
		}
		if !errors.Is(failure, ErrMissing) {
			result.Damaged = append(result.Damaged, failure)
		}
		due, written[material] = append(due, material), make(chan struct{})
	}
	report := options.Progress
	options.Progress = func(progress Progress) {
		result.Built = progress.Done - result.Kept
		if report != nil {
			report(progress)
		}
	}
	err := each(ctx, s, all, due, options, func(ctx context.Context, w *worker, material Material) error {
		if err := awaitDependencies(ctx, material, written); err != nil {
			return err
		}
		if err := s.build(ctx, w, material, options.LargestFile); err != nil {
			return err
		}
		close(written[material])
		return nil
	})
	return result, err
}

// inspect tests every checksum of a table's file as it is now. The set takes over what it finds.
func (s *Set) inspect(material Material) *TableError {
	afresh := Open(s.dir)
	defer func() { _ = afresh.Close() }()
	failure, _ := errors.AsType[*TableError](afresh.withTable(material, (*table).checkAll))
	if known, asked := s.slots.Load(material.key()); asked && (known.(*slot).err != nil) != (failure != nil) {
		s.forget(material)
	}
	if failure != nil && !errors.Is(failure, ErrMissing) {
		s.condemn(s.slot(material), failure)
	}
	return failure
}

func awaitDependencies(ctx context.Context, material Material, written map[Material]chan struct{}) error {
	for _, needed := range WithDependencies(material.successors()...) {
		if ready, due := written[needed]; due {
			select {
			case <-ready:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}

func (s *Set) build(ctx context.Context, w *worker, material Material, largest enginepool.Bytes) error {
	// Another process may be filling the same folder.
	if s.inspect(material) != nil {
		file, err := w.build(ctx, material)
		if err != nil {
			return fmt.Errorf("cannot build %v: %w", material, err)
		}
		if size := enginepool.Bytes(len(file)); largest > 0 && size > largest {
			return fmt.Errorf("cannot save %v: its %s would pass the disk limit", material, humanize.IBytes(uint64(size)))
		}
		if err := install(s.path(material), file); err != nil {
			return fmt.Errorf("cannot save %v: %w", material, err)
		}
	}
	s.forget(material)
	return nil
}

func (w *worker) build(ctx context.Context, material Material) (file []byte, err error) {
	g := w.shelf.grid(material)
	w.shelf.reset(g, shelfBytes(material))
	if err := w.solve(ctx, g); err != nil {
		return nil, err
	}
	if material.IsLarge() {
		w.solvers = nil
		w.shelf.dropOthers()
	}
	return encode(ctx, w.threads, g)
}

func install(path string, contents []byte) error {
	draft := wholefile.NewDraft(path)
	defer draft.Discard()
	if err := draft.Fill(wholefile.Bytes(contents)); err != nil || draft.Commit() == nil {
		return err
	}
	// Windows does not replace a file that is mapped, but lets it step aside.
	if old, err := os.Stat(path); err == nil && old.Mode().IsRegular() {
		_ = os.Rename(path, wholefile.HiddenName(path))
	}
	return draft.Commit()
}

// sweep removes what killed runs have left. A recent draft may belong to a run that is still going.
func (s *Set) sweep() {
	const abandonedAfter = 10 * time.Minute
	for _, name := range s.fileNames() {
		if hidden, _ := filepath.Match(wholefile.Pattern, name); !hidden {
			continue
		}
		path := filepath.Join(s.dir, name)
		if draft, err := os.Stat(path); err == nil && time.Since(draft.ModTime()) > abandonedAfter {
			_ = os.Remove(path)
		}
	}
}
