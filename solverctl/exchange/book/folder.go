package book

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/db"
)

const (
	dataFolder  = "data"
	booksFolder = "books"
)

// IsSpec reports whether a path is named as a .spec file is.
func IsSpec(path string) bool { return strings.EqualFold(filepath.Ext(path), ".spec") }

// Specs lists the .spec files of a solution folder, or of its "data" or a tag's folder. A .spec file lists itself.
func Specs(path string) ([]string, error) {
	if IsSpec(path) {
		return []string{path}, nil
	}
	if info, err := os.Stat(filepath.Join(path, dataFolder)); err == nil && info.IsDir() {
		path = filepath.Join(path, dataFolder)
	}
	specs, err := specsIn(path, true)
	if err == nil && len(specs) == 0 {
		err = errors.New("not a solution folder, which has a .spec file in data or data/TAG")
	}
	return specs, err
}

func specsIn(folder string, withTags bool) (specs []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir() && withTags:
			tagged, err := specsIn(path, false)
			if err != nil {
				return nil, err
			}
			specs = append(specs, tagged...)
		case !entry.IsDir() && IsSpec(path):
			specs = append(specs, path)
		}
	}
	return specs, err
}

// A Solution is a .spec file with its books and data files.
type Solution struct {
	Spec
	// Books are the finished ones, that of the lower level first.
	Books []NamedBook
	// alts and results are in the order in which they are asked: each journal before its file, the lower level first.
	alts, results []*Book
}

// A NamedBook is a book with the name of its file.
type NamedBook struct {
	*Book
	Name string
}

// OpenSolution reads all that belongs to a .spec file. Its error names the file at fault, without its folder.
func OpenSolution(ctx context.Context, specPath string) (*Solution, error) {
	specPath, err := filepath.Abs(specPath)
	if err != nil {
		return nil, err
	}
	data, specName := filepath.Split(specPath)
	s, name := &Solution{}, strings.TrimSuffix(specName, filepath.Ext(specName))
	if s.Spec, err = openSpec(specPath); err != nil {
		return nil, fmt.Errorf("%s: %w", specName, err)
	}
	if s.alts, err = openData(ctx, data, name+"_alt"); err != nil {
		return nil, err
	}
	if s.results, err = openData(ctx, data, name+"_pos"); err != nil {
		return nil, err
	}
	for _, suffix := range []string{"", "_short", "_up", "_merge", "_short_merge", "_up_merge"} {
		if suffix == "_short" && len(s.Books) > 0 {
			continue // it is a part of the first
		}
		file := name + suffix + ".bin"
		found, err := openIfPresent(ctx, booksBeside(data), file, Read)
		if err != nil {
			return nil, err
		}
		if found != nil {
			s.Books = append(s.Books, NamedBook{found, file})
		}
	}
	return s, nil
}

func openSpec(path string) (Spec, error) {
	file, err := db.OpenFile(path)
	if err != nil {
		return Spec{}, err
	}
	defer func() { _ = file.Close() }()
	return ReadSpec(file)
}

// booksBeside gives the folder of the books for "data" or "data/TAG". Files that were sent without their folders lie together.
func booksBeside(data string) string {
	parent, name := filepath.Split(filepath.Clean(data))
	switch {
	case strings.EqualFold(name, dataFolder):
		return filepath.Join(parent, booksFolder)
	case strings.EqualFold(filepath.Base(parent), dataFolder):
		return filepath.Join(parent, "..", booksFolder, name)
	}
	return data
}

func openData(ctx context.Context, folder, stem string) (books []*Book, _ error) {
	for _, level := range []string{"_low", "_up"} {
		if _, err := os.Stat(filepath.Join(folder, stem+level+".bak")); err == nil {
			return nil, fmt.Errorf("%s.bak: it is left from a rewrite that did not finish, so %[1]s.bin may be out of date", stem+level)
		}
		journal, err := openIfPresent(ctx, folder, stem+level+"_new.bin", ReadJournal)
		if err != nil {
			return nil, err
		}
		sorted, err := openIfPresent(ctx, folder, stem+level+".bin", Read)
		if err != nil {
			return nil, err
		}
		books = append(books, journal, sorted)
	}
	return slices.DeleteFunc(books, func(b *Book) bool { return b == nil }), nil
}

// openIfPresent gives nil for a file that is absent or empty.
func openIfPresent(ctx context.Context, folder, name string, read func(context.Context, io.Reader) (*Book, error)) (*Book, error) {
	found, err := openWith(ctx, filepath.Join(folder, name), read)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && found.Len() == 0:
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return found, nil
}

// HasData reports whether there are overrides or an engine's results.
func (s *Solution) HasData() bool { return len(s.alts)+len(s.results) > 0 }

// Override gives the move that a person chose in a position.
func (s *Solution) Override(position *board.Position) (Record, bool) {
	record, found := findInAny(s.alts, position)
	return record, found && record.isOverride()
}

// Overrides counts the positions in which a person chose the move.
func (s *Solution) Overrides() (count int) {
	seen := map[Key]bool{}
	for _, alt := range s.alts {
		for _, record := range alt.records {
			if !seen[record.Key] && record.isOverride() && record.Move != board.NoMove {
				count++
			}
			seen[record.Key] = true
		}
	}
	return count
}

// Choice gives the move that the Solver would work on: a person's, or else the engine's.
func (s *Solution) Choice(position *board.Position) (Record, bool) {
	if record, overridden := s.Override(position); overridden {
		return record, true
	}
	return findInAny(s.results, position)
}

// Find gives the best advice for a position: a person's move, or else a book's, or else the engine's.
func (s *Solution) Find(position *board.Position) (Record, bool) {
	if _, overridden := s.Override(position); !overridden {
		for _, finished := range s.Books {
			if record, found := finished.Find(position); found && record.Move != board.NoMove {
				return record, true
			}
		}
	}
	return s.Choice(position)
}

func findInAny(books []*Book, position *board.Position) (Record, bool) {
	for _, b := range books {
		if record, found := b.Find(position); found {
			return record, record.Move != board.NoMove
		}
	}
	return Record{}, false
}
