package solverctl

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
	path    string
	inParts bool
	written []string
}

// save is a destination.
func (f *fileSet) save(number int, write func(io.Writer) error) error {
	path := numbered(f.path, number)
	if !f.inParts {
		f.written = append(f.written, path)
		return writeOutput(path, write)
	}
	var parts exchange.Uploads
	if err := write(&parts); err != nil {
		return err
	}
	for i, part := range parts {
		name := path
		if len(parts) > 1 {
			name = lengthened(path, fmt.Sprint("-part", i+1))
		}
		f.written = append(f.written, name)
		if err := SaveFile(name, part); err != nil {
			return err
		}
	}
	return nil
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
	if db.IsDatabase(path) || db.IsLog(path) {
		return fmt.Errorf("cannot write %s: that would overwrite a Lastpiece database", path)
	}
	return nil
}

// SaveFile writes any other output as an export is written: whole or not at all, and never over a database.
func SaveFile(path string, content []byte) error {
	return writeOutput(path, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}
