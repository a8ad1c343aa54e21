package layout

import (
	"go/ast"
	"go/types"
	"slices"
	"testing"
)

func TestNoPackageOrTypeSprawls(t *testing.T) {
	const mostFiles, mostFilesOfAType = 30, 6
	for folder, files := range readTree(t).folders {
		if len(files) > mostFiles {
			t.Errorf("%s has %d source files, over %d", folder, len(files), mostFiles)
		}
		filesOf := map[string][]*ast.File{}
		for _, file := range files {
			for _, declaration := range file.Decls {
				if method, ok := declaration.(*ast.FuncDecl); ok && method.Recv != nil {
					receiver := method.Recv.List[0].Type
					if pointer, ok := receiver.(*ast.StarExpr); ok {
						receiver = pointer.X
					}
					if name := types.ExprString(receiver); !slices.Contains(filesOf[name], file) {
						filesOf[name] = append(filesOf[name], file)
					}
				}
			}
		}
		for name, files := range filesOf {
			if len(files) > mostFilesOfAType {
				t.Errorf("%s.%s has methods in %d files, over %d", folder, name, len(files), mostFilesOfAType)
			}
		}
	}
}
