// Package shareddata gives tests the public test files and the outside referee, which live in the folder "shared"
// beside the project. It imports nothing of ours, so the tests of any package may use it.
//
// Without that folder a test is skipped. With CI=true it fails instead, so that CI cannot pass by skipping.
package shareddata

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Path gives the place of a file in the shared folder, such as "data/perft.tsv".
func Path(t testing.TB, name string) string {
	t.Helper()
	folder := filepath.Join(filepath.Dir(projectRoot(t)), "shared")
	if _, err := os.Stat(filepath.Join(folder, "data")); err != nil {
		unavailable(t, "this test needs the public test files in ../shared, beside the project")
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}

func unavailable(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}

// startFolder is read before any test can change the working directory.
var startFolder, errStartFolder = os.Getwd()

func projectRoot(t testing.TB) string {
	t.Helper()
	if errStartFolder != nil {
		t.Fatal(errStartFolder)
	}
	for folder := startFolder; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
	}
	unavailable(t, "this test must run inside the project, to find ../shared")
	return ""
}

// Text is the content of a shared file.
func Text(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// A Row is one line of a table, by the names in its header.
type Row map[string]string

// Int reads a column that holds a whole number.
func (r Row) Int(t testing.TB, column string) int {
	t.Helper()
	number, err := strconv.Atoi(r[column])
	if err != nil {
		t.Fatalf("column %q of %v: %v", column, r, err)
	}
	return number
}

// Table reads a tab-separated file with one header row. It never gives an empty table, on which a test would pass.
func Table(t testing.TB, name string) []Row {
	t.Helper()
	var columns []string
	var rows []Row
	for line := range strings.Lines(Text(t, name)) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if columns == nil {
			columns = cells
			continue
		}
		if len(cells) != len(columns) {
			t.Fatalf("%s, line %d: %d cells under %d columns", name, len(rows)+2, len(cells), len(columns))
		}
		row := Row{}
		for i, column := range columns {
			row[column] = cells[i]
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", name)
	}
	return rows
}
