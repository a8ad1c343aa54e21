package layout

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"testing"
)

// readers only say what stands where. Any other method of board.Position may hold move logic.
var readers = []string{
	"Castling", "Clock", "EnPassant", "Key", "MoveNumber", "Occupied", "PieceAt", "Pieces", "Role", "Setup", "Side", "Turn",
	"Variant", "WithClock",
}

// A fault in the fast generator must not be able to vouch for itself.
func TestTheCheckerJudgesByTheReferenceGeneratorAlone(t *testing.T) {
	source := readTree(t)
	for folder, allowed := range map[string][]string{
		"board/reference": readers,
		// The checker also names positions to the sources of moves, and lines in its messages. No verdict rests on that.
		"solverctl/verify": append([]string{"After", "Play", "SAN", "NumberedSAN", "EPD", "FEN"}, readers...),
	} {
		uses := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		resolver{source, map[string]*types.Package{}}.check(folder, uses)
		seen := 0
		for name, object := range uses.Uses {
			function, ok := object.(*types.Func)
			if !ok || !holdsRules(function) {
				continue
			}
			seen++
			if !slices.Contains(allowed, function.Name()) {
				t.Errorf("%s calls %s", source.positions.Position(name.Pos()), function.FullName())
			}
		}
		if seen == 0 {
			t.Errorf("no use of board.Position was found in %s, so this test has gone blind", folder)
		}
	}

	source.eachImport(t, func(folder, imported string) string {
		target, ours := strings.CutPrefix(imported, modulePrefix)
		if ours && within(folder, "solverctl/verify") && !slices.Contains([]string{"board", "board/proof", "board/reference", "enginepool", "internal/spill"}, target) {
			return "the checker gets facts and probes through interfaces"
		}
		return ""
	})
}

func holdsRules(function *types.Func) bool {
	name := function.FullName()
	return strings.Contains(name, modulePrefix+"board.Position)") ||
		strings.Contains(name, modulePrefix+"board.") && (strings.HasSuffix(name, "Attacks") || function.Name() == "Promotions")
}

// A resolver type-checks our packages. Names from other modules stay unresolved, which is quick and enough.
type resolver struct {
	tree
	loaded map[string]*types.Package
}

func (r resolver) check(folder string, info *types.Info) *types.Package {
	config := types.Config{Importer: r, Error: func(error) {}}
	checked, _ := config.Check(modulePrefix+folder, r.positions, r.folders[folder], info)
	return checked
}

func (r resolver) Import(path string) (*types.Package, error) {
	folder, ours := strings.CutPrefix(path, modulePrefix)
	if !ours {
		return nil, errors.ErrUnsupported
	}
	if r.loaded[folder] == nil {
		r.loaded[folder] = r.check(folder, nil)
	}
	return r.loaded[folder], nil
}
