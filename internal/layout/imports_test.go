package layout

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// order lists every package of the product. One may import only those that come after it.
var order = strings.Fields(`
	. app
	app/desktop app/desktop/panel app/desktop/dialog app/desktop/widgets app/desktop/widgets/boardview
	app/desktop/widgets/moveline app/desktop/widgets/plot app/desktop/widgets/sheet app/desktop/widgets/style
	app/desktop/model app/desktop/locale
	app/cli app/cli/sharing app/cli/upkeep app/cli/call app/api app/wire app/options app/display app/userdata
	solverctl solverctl/shipped solverctl/analysis solverctl/replies solverctl/trial solverctl/importer solverctl/exporter solverctl/audit solverctl/shorten solverctl/repertoire
	solverctl/team solverctl/search solverctl/job solverctl/review solverctl/advice solverctl/budget solverctl/guide
	solverctl/openwork solverctl/solution solverctl/facts solverctl/tables solverctl/deadline
	solverctl/exchange/format solverctl/exchange/certificate solverctl/exchange/study solverctl/exchange
	solverctl/exchange/book solverctl/exchange/watkins solverctl/exchange/ucilines solverctl/verify
	enginepool/remote enginepool/uci enginepool/train enginepool/prover enginepool/nnue enginepool/tablebase
	enginepool/internal/games enginepool/internal/cacheline enginepool
	db db/lsm db/record
	board/proof board/pgn board/reference board board/plaintext
	internal/spill internal/grace internal/periodic internal/wholefile internal/priority internal/diskspace assets solutions`)

func TestImportsPointDown(t *testing.T) {
	readTree(t).eachImport(t, func(folder, imported string) string {
		target, ours := strings.CutPrefix(imported, modulePrefix)
		from, to := slices.Index(order, folder), slices.Index(order, target)
		switch {
		case !ours || from < 0 && within(folder, "internal"):
			return ""
		case from < 0 || to < 0:
			return "one of the two has no place in the order, and the rest of internal is for tests and tools"
		case to < from:
			return "imports must point down"
		case within(folder, "board") && !within(target, "board"):
			return "the rules depend on nothing of ours"
		case within(folder, "app") && target == "db":
			return "app reaches the store through solverctl"
		}
		return ""
	})
}

func TestOnlyPackageFactsWritesFacts(t *testing.T) {
	source, seen := readTree(t), 0
	packages := resolver{source, map[string]*types.Package{}}
	writes := regexp.MustCompile(`db\.(Fact|Bound)Tables\)\.(Put|Delete)|db\.Tx\)\.(Sweep|DeleteUnreadable)`)
	for _, folder := range order {
		uses := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		packages.check(folder, uses)
		for name, object := range uses.Uses {
			if function, ok := object.(*types.Func); !ok || !writes.MatchString(function.FullName()) || folder == "db" {
				continue
			}
			seen++
			if folder != "solverctl/facts" {
				t.Errorf("%s writes facts", source.positions.Position(name.Pos()))
			}
		}
	}
	if seen == 0 {
		t.Error("no write was found, so this test has gone blind")
	}
}

func TestOnlyTheWindowNeedsGraphics(t *testing.T) {
	readTree(t).eachImport(t, func(folder, imported string) string {
		switch {
		case within(folder, "app/desktop") && folder != "app/desktop/model":
		case within(imported, "fyne.io"):
			return "Fyne belongs to app/desktop, outside its model"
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
