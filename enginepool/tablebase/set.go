package tablebase

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"lastpiece/board"
)

var (
	// ErrMissing marks a table that is not in the folder.
	ErrMissing = errors.New("is missing")
	// ErrDamaged marks a file that is cut, altered, or not the table that its name says. Generate replaces it.
	ErrDamaged = errors.New("is damaged")
	// ErrOutdated marks a table of five pieces in format 1 that has wins of over 100 plies. Its other values stay in use.
	// Generate replaces it.
	ErrOutdated = errors.New("is from an earlier release, whose wins of over 100 plies may ignore the 50-move rule")
)

// A TableError says why a table cannot be used.
type TableError struct {
	Material Material
	Path     string
	Err      error
}

func (e *TableError) Error() string { return fmt.Sprintf("table %s %v", e.Path, e.Err) }
func (e *TableError) Unwrap() error { return e.Err }

// A Set is the tables of one folder. It is safe for concurrent use.
type Set struct {
	// OnDamage, if set before the first use, hears of a file that is found unusable. It must not call the set.
	OnDamage func(*TableError)

	dir string
	// maxPieces is negative until the folder has been listed.
	maxPieces atomic.Int32
	// slots maps the key of each Material that has been asked for to its *slot.
	slots sync.Map

	// mutex guards mappings, and orders the changes to slots and maxPieces.
	mutex    sync.Mutex
	mappings []mmap.MMap

	clocks clockSolver
}

// A slot is the outcome of opening a table's file. It has both a table and an error when only a block has failed.
type slot struct {
	table *table
	err   *TableError
	// file describes what was opened, if anything was.
	file fs.FileInfo
}

func (m Material) key() uint64 {
	armies := m.inHeader()
	return uint64(armies[0])<<32 | uint64(armies[1])
}

// atomicPrefix begins the names of atomic tables, which share the folder.
const atomicPrefix = "atomic-"

// FileName is the name of the table's file, such as "KRvP.dtw" or "atomic-KQvK.dtw".
func (m Material) FileName() string {
	if m.variant == board.Atomic {
		return atomicPrefix + m.String() + Extension
	}
	return m.String() + Extension
}

// Open names a folder of tables, which need not exist. It reads nothing: each table is mapped when it is first probed.
func Open(dir string) *Set {
	s := &Set{dir: dir}
	s.clocks = newClockSolver(s)
	s.maxPieces.Store(-1)
	return s
}

// Dir is the folder.
func (s *Set) Dir() string { return s.dir }

// Close unmaps the files. No other call may be under way.
func (s *Set) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.slots.Clear()
	var failures []error
	for _, mapping := range s.mappings {
		failures = append(failures, mapping.Unmap())
	}
	s.mappings = nil
	return errors.Join(failures...)
}

func (s *Set) path(material Material) string {
	return filepath.Join(s.dir, material.FileName())
}

// fileNames lists the folder. One that cannot be listed has no tables.
func (s *Set) fileNames() []string {
	dir, err := os.Open(s.dir)
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(0)
	return names
}

func materialOfFile(name string) (Material, bool) {
	variant := board.Antichess
	stem, isAtomic := strings.CutPrefix(strings.TrimSuffix(name, Extension), atomicPrefix)
	if isAtomic {
		variant = board.Atomic
	}
	material, err := ParseMaterial(variant, stem)
	return material, err == nil && material.FileName() == name
}

// Materials lists the tables that have a file, smallest first.
func (s *Set) Materials() []Material {
	var materials []Material
	for _, name := range s.fileNames() {
		if material, ok := materialOfFile(name); ok {
			materials = append(materials, material)
		}
	}
	slices.SortFunc(materials, smallestFirst)
	return materials
}

// Damaged lists the files that have been found unusable so far, smallest first.
func (s *Set) Damaged() []*TableError {
	var damaged []*TableError
	for _, entry := range s.slots.Range {
		if err := entry.(*slot).err; err != nil && !errors.Is(err, ErrMissing) && !errors.Is(err, ErrOutdated) {
			damaged = append(damaged, err)
		}
	}
	slices.SortFunc(damaged, func(a, b *TableError) int { return smallestFirst(a.Material, b.Material) })
	return damaged
}

// MaxPieces is the most pieces of any table in the folder, or 0 with no tables.
func (s *Set) MaxPieces() int {
	if most := s.maxPieces.Load(); most >= 0 {
		return int(most)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	most := 0
	for _, name := range s.fileNames() {
		// The length of a name tells whether it is worth parsing.
		if pieces := len(strings.TrimPrefix(name, atomicPrefix)) - len("v"+Extension); pieces > most {
			if _, ok := materialOfFile(name); ok {
				most = pieces
			}
		}
	}
	s.maxPieces.Store(int32(most))
	return most
}

// Refresh notices the files that have arrived, gone or been replaced since they were first asked for.
func (s *Set) Refresh() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.maxPieces.Store(-1)
	for key, entry := range s.slots.Range {
		if s.isStale(entry.(*slot)) {
			s.slots.Delete(key)
		}
	}
}

func (s *Set) isStale(known *slot) bool {
	if known.file == nil {
		return true
	}
	now, err := os.Stat(filepath.Join(s.dir, known.file.Name()))
	return err != nil || now.Size() != known.file.Size() || !now.ModTime().Equal(known.file.ModTime())
}

// forget makes the next probe of a material open its file again. Probes under way keep the old mapping.
func (s *Set) forget(material Material) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.maxPieces.Store(-1)
	s.slots.Delete(material.key())
}

func (s *Set) slot(material Material) *slot {
	if entry, ok := s.slots.Load(material.key()); ok {
		return entry.(*slot)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if entry, ok := s.slots.Load(material.key()); ok {
		return entry.(*slot)
	}
	opened := &slot{}
	if err := s.mapFile(material, opened); err != nil {
		opened.err = &TableError{material, s.path(material), err}
		s.report(opened.err)
	}
	s.slots.Store(material.key(), opened)
	return opened
}

func (s *Set) mapFile(material Material, into *slot) error {
	file, err := os.Open(s.path(material))
	if errors.Is(err, fs.ErrNotExist) {
		return ErrMissing
	} else if err != nil {
		return fmt.Errorf("cannot be opened: %w", errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	if into.file, err = file.Stat(); err != nil {
		return fmt.Errorf("cannot be opened: %w", err)
	}
	if into.file.Size() == 0 {
		return fmt.Errorf("%w: %w", ErrDamaged, errCutShort)
	}
	mapping, err := mmap.MapRegion(file, int(into.file.Size()), mmap.RDONLY, 0, 0)
	if err != nil {
		return fmt.Errorf("cannot be mapped: %w", err)
	}
	if into.table, err = readTable(material, mapping); err != nil {
		_ = mapping.Unmap()
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	s.mappings = append(s.mappings, mapping)
	return nil
}

// condemn marks a table as damaged. Its sound blocks stay in use, so that a search is not told of a win which the check
// of its proof can no longer find.
func (s *Set) condemn(failed *slot, damage *TableError) {
	marked := &slot{table: failed.table, err: damage, file: failed.file}
	if failed.err == nil && s.slots.CompareAndSwap(damage.Material.key(), failed, marked) {
		s.report(damage)
	}
}

func (s *Set) report(failure *TableError) {
	if s.OnDamage != nil && !errors.Is(failure, ErrMissing) {
		s.OnDamage(failure)
	}
}

// withTable reads from a table, and condemns it if that fails.
func (s *Set) withTable(material Material, read func(*table) error) error {
	opened := s.slot(material)
	if opened.table == nil {
		return opened.err
	}
	if err := read(opened.table); err != nil {
		if !errors.Is(err, ErrOutdated) {
			err = fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		damage := &TableError{material, s.path(material), err}
		s.condemn(opened, damage)
		return damage
	}
	return nil
}

// readRow decodes the stored positions of a row.
func (s *Set) readRow(material Material, turn board.Color, at *placement, into *row) error {
	return s.withTable(material, func(t *table) error {
		if t.outdated {
			return ErrOutdated
		}
		_, lower := t.decode(turn, at, 31, into)
		_, upper := t.decode(turn, at, 63, into)
		return cmp.Or(lower, upper)
	})
}
