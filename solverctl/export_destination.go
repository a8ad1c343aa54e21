package solverctl

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lastpiece/db"
	"lastpiece/solverctl/exchange"
)

// A destination has write fill the file of that number, counted from 1.
type destination func(number int, write func(io.Writer) error) error

func toStream(out io.Writer) destination {
	return func(number int, write func(io.Writer) error) error {
		if number > 1 {
			return errors.New("the solution needs several studies, and so a file name")
		}
		return write(out)
	}
}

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
	var parts exchange.Uploads
	if err := write(&parts); err != nil {
		return err
	}
	if len(parts) == 1 {
		return f.add(path, writing(parts[0]))
	}
	for i, part := range parts {
		if err := f.add(partName(path, i+1), writing(part)); err != nil {
			return err
		}
	}
	return nil
}

func (f *fileSet) add(path string, write func(io.Writer) error) error {
	if err := CheckOutput(path); err != nil {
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

// IsPackedName reports whether a file's name says that it is compressed.
func IsPackedName(path string) bool {
	return slices.Contains([]string{".gz", ".bz2", ".xz", ".zst", ".zip", ".7z", ".tgz"}, strings.ToLower(filepath.Ext(path)))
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

func writeOutput(path string, write func(io.Writer) error) error {
	if err := CheckOutput(path); err != nil {
		return err
	}
	return exchange.WriteWhole(path, write)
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

// CheckOutput refuses a path that is in no folder, is a folder, or is any Lastpiece database. Every export to a file
// asks it; a caller may ask too, before long work.
func CheckOutput(path string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	if existing, err := os.Stat(path); err == nil && existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	if IsPackedName(path) && !strings.EqualFold(filepath.Ext(path), ".gz") {
		return fmt.Errorf("cannot write %s: the only compression that is written is gzip, for a name that ends in .gz", path)
	}
	if db.IsDatabase(path) || db.IsLog(path) {
		return fmt.Errorf("cannot write %s: that would overwrite a Lastpiece database", path)
	}
	return nil
}

// SaveFile writes any other output as an export is written: whole or not at all, and never over a database.
func SaveFile(path string, content []byte) error { return writeOutput(path, writing(content)) }

func writing(content []byte) func(io.Writer) error {
	return func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	}
}
