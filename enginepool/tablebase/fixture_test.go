package tablebase

import (
	"context"
	"log"
	"os"
	"slices"
	"sync"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/fixture"
)

// wholeSetVariable names a folder that holds the standard sets of both variants. The tests and benchmarks then use that.
const wholeSetVariable = "LASTPIECE_TABLEBASE"

var sharedDir string

func TestMain(m *testing.M) {
	var err error
	if sharedDir, err = os.MkdirTemp("", "tablebase"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(sharedDir)
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func materials(names ...string) (parsed []Material) {
	for _, name := range names {
		material, ok := materialOfFile(name + Extension)
		if !ok {
			panic(name)
		}
		parsed = append(parsed, material)
	}
	return parsed
}

func parse(t testing.TB, fen string) board.Position {
	t.Helper()
	position, err := board.ParseFEN(board.Antichess, fen)
	must(t, err)
	return position
}

func open(t testing.TB, dir string) *Set {
	set := Open(dir)
	t.Cleanup(func() { must(t, set.Close()) })
	return set
}

var sharedFolder = sync.OnceValues(func() (string, error) {
	if whole := os.Getenv(wholeSetVariable); whole != "" {
		return whole, nil
	}
	set := Open(sharedDir)
	defer func() { _ = set.Close() }()
	_, err := set.Generate(context.Background(), testedMaterials, Options{})
	return sharedDir, err
})

// sharedSet opens the tables that all tests read, and none may change.
func sharedSet(t testing.TB) *Set {
	t.Helper()
	dir, err := sharedFolder()
	must(t, err)
	return open(t, dir)
}

// sharedSetWith fails a test, and skips a benchmark or a run of the race detector, unless the shared tables include these.
func sharedSetWith(t testing.TB, names ...string) *Set {
	t.Helper()
	set := sharedSet(t)
	for _, material := range materials(names...) {
		if _, isTest := t.(*testing.T); isTest && !fixture.Racing && !slices.Contains(set.Materials(), material) {
			t.Fatalf("%v is not among testedMaterials", material)
		} else if !slices.Contains(set.Materials(), material) {
			t.Skipf("this run has no %v; %s names a folder with every table", material, wholeSetVariable)
		}
	}
	return set
}

// copiedSet is a folder of the test's own, with these tables and all that they depend on.
func copiedSet(t testing.TB, names ...string) *Set {
	t.Helper()
	source, set := sharedSetWith(t, names...), open(t, t.TempDir())
	for _, material := range WithDependencies(materials(names...)...) {
		must(t, os.WriteFile(set.path(material), fileOf(t, source, material), 0o600))
	}
	return set
}

func fileOf(t testing.TB, set *Set, material Material) []byte {
	t.Helper()
	file, err := os.ReadFile(set.path(material))
	must(t, err)
	return file
}

func encoded(t testing.TB, g *grid) []byte {
	t.Helper()
	file, err := encode(t.Context(), threadGroup{}, g)
	must(t, err)
	return file
}
