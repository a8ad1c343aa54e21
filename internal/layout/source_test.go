package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

const modulePrefix = "lastpiece/"

// A tree is the product's source: every Go file for every platform and build tag, without the tests.
type tree struct {
	positions *token.FileSet
	// folders is keyed by the path from the root, such as "solverctl/verify".
	folders map[string][]*ast.File
}

func readTree(t *testing.T) tree {
	t.Helper()
	source, root := tree{token.NewFileSet(), map[string][]*ast.File{}}, os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(source.positions, name, text, parser.SkipObjectResolution)
		source.folders[path.Dir(name)] = append(source.folders[path.Dir(name)], file)
		return err
	})
	if err != nil || len(source.folders["board"]) == 0 {
		t.Fatalf("cannot read the source tree: %v", err)
	}
	return source
}

// eachImport reports an import when judge gives a reason against it.
func (source tree) eachImport(t *testing.T, judge func(folder, imported string) string) {
	t.Helper()
	for folder, files := range source.folders {
		for _, file := range files {
			for _, spec := range file.Imports {
				if reason := judge(folder, strings.Trim(spec.Path.Value, `"`)); reason != "" {
					t.Errorf("%s imports %s: %s", source.positions.Position(spec.Pos()), spec.Path.Value, reason)
				}
			}
		}
	}
}

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }
