package layout

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers are the top-level folders, the highest first. "." is main.go.
var layers = []string{".", "app", "solverctl", "enginepool", "db", "board", "assets"}

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return within(folder, layer) })
}

func TestImportsPointDown(t *testing.T) {
	readTree(t).eachImport(t, func(folder, imported string) string {
		target, ours := strings.CutPrefix(imported, modulePrefix)
		switch {
		case !ours || within(folder, "internal"):
			return ""
		case layerOf(folder) < 0 || layerOf(target) < 0:
			return "one of the two is in no layer, and internal is for tests"
		case layerOf(target) < layerOf(folder):
			return "imports must point down"
		case within(folder, "board") && !within(target, "board"):
			return "the rules depend on nothing of ours"
		case within(folder, "app") && within(target, "db"):
			return "app reaches the store through solverctl"
		}
		return ""
	})
}

func TestOnlyTheWindowNeedsGraphics(t *testing.T) {
	readTree(t).eachImport(t, func(folder, imported string) string {
		switch {
		case within(folder, "app/desktop"):
		case within(imported, "fyne.io"):
			return "Fyne belongs to app/desktop"
		case within(imported, modulePrefix+"app/desktop") && folder != "app":
			return "only app, behind its build tag, may open the window"
		}
		return ""
	})
}

func TestSQLIsOnlyInTheStore(t *testing.T) {
	source := readTree(t)
	source.eachImport(t, func(folder, imported string) string {
		if !within(folder, "db") && (within(imported, "database/sql") || strings.Contains(imported, "sqlite") || strings.Contains(imported, "goose")) {
			return "SQL belongs to db"
		}
		return ""
	})
	statement := regexp.MustCompile(`(?s)\b(SELECT\b.*\bFROM|INSERT\b.*\bINTO|UPDATE\b.*\bSET|DELETE FROM|CREATE TABLE|PRAGMA)\b`)
	for folder, files := range source.folders {
		for _, file := range files {
			for node := range ast.Preorder(file) {
				if literal, ok := node.(*ast.BasicLit); ok && !within(folder, "db") && statement.MatchString(literal.Value) {
					t.Errorf("%s: SQL belongs to db", source.positions.Position(literal.Pos()))
				}
			}
		}
	}
}
