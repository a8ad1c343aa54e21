package exporter

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lastpiece/internal/wholefile"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/study"
)

// A destination has write fill the file of that number, counted from 1.
type destination func(number int, write func(io.Writer) error) error

func ToStream(out io.Writer) destination {
	return func(number int, write func(io.Writer) error) error {
		if number > 1 {
			return errors.New("the solution needs several studies, and so a file name")
		}
		return write(out)
	}
}

// discard is the destination of a preview.
func discard(_ int, write func(io.Writer) error) error { return write(io.Discard) }

// A fileSet is the files of one export.
type fileSet struct {
	path             string
	inParts, replace bool
	drafts           exchange.Drafts
	written          []string
}

// save is a destination.
func (f *fileSet) save(number int, write func(io.Writer) error) error {
	path := numbered(f.path, number)
	if !f.inParts {
		return f.add(path, write)
	}
	var parts study.Uploads
	if err := write(&parts); err != nil {
		return err
	}
	if len(parts) == 1 {
		return f.add(path, wholefile.Bytes(parts[0]))
	}
	for i, part := range parts {
		if err := f.add(partName(path, i+1), wholefile.Bytes(part)); err != nil {
			return err
		}
	}
	return nil
}

func (f *fileSet) add(path string, write func(io.Writer) error) error {
	if err := exchange.CheckOutput(path); err != nil {
		return err
	}
	f.written = append(f.written, path)
	return f.drafts.Write(path, write)
}

// A ReplaceError lists the files that an export would have overwritten, though the user had not named them.
type ReplaceError struct{ Files []string }

func (e *ReplaceError) Error() string {
	return "nothing was written, since the export would replace " + strings.Join(e.Files, ", ")
}

func (f *fileSet) checkReplaced() error {
	taken := slices.DeleteFunc(slices.Clone(f.written), func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil || path == f.path
	})
	if f.replace || len(taken) == 0 {
		return nil
	}
	return &ReplaceError{taken}
}

// leftOver lists the files that an earlier export, of another size, may have written beside these.
// They could be anything of the user's, so they are named and not removed.
func (f *fileSet) leftOver(split bool) (found []string) {
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		if err == nil && !slices.Contains(f.written, path) {
			found = append(found, path)
		}
		return err == nil
	}
	for number := 1; number == 1 || split; number++ {
		study, parts := numbered(f.path, number), 0
		whole := exists(study)
		for exists(partName(study, parts+1)) {
			parts++
		}
		if !whole && parts == 0 {
			break
		}
	}
	return found
}

// numbered gives "e3-2.pgn" for the second file of "e3.pgn".
func numbered(path string, number int) string {
	if number == 1 {
		return path
	}
	return lengthened(path, fmt.Sprint("-", number))
}

// partName gives "e3-part2.pgn" for the second part of "e3.pgn".
func partName(path string, part int) string { return lengthened(path, fmt.Sprint("-part", part)) }

// lengthened adds to a file's name, before its suffix.
func lengthened(path, ending string) string {
	suffix := filepath.Ext(path)
	if strings.EqualFold(suffix, ".gz") {
		suffix = filepath.Ext(strings.TrimSuffix(path, suffix)) + suffix
	}
	return strings.TrimSuffix(path, suffix) + ending + suffix
}
