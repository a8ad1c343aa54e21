package dialog

import (
	"path/filepath"
	"regexp"
	"strings"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/solution"
)

var unsafeInName = regexp.MustCompile(`[^\pL\pN]+`)

func fileName(target solution.Target) string {
	name := target.Solution
	if len(target.Line.Moves) > 0 {
		name = display.LineTail(target.Line)
	}
	if name = strings.Trim(unsafeInName.ReplaceAllString(name, "-"), "-"); name == "" {
		return "solution"
	}
	return name
}

// suggestedName gives a book its opening's moves, since only its name says where it starts.
func suggestedName(target solution.Target, kind format.Format) string {
	position := target.Line.Start
	if kind != format.Book || position != board.Start(board.Antichess) || len(target.Line.Moves) == 0 || len(target.Line.Moves) > maxMovesInName {
		return fileName(target) + formats[kind].extension
	}
	words := make([]string, len(target.Line.Moves))
	for i, move := range target.Line.Moves {
		words[i] = position.SAN(move)
		position.Play(move)
	}
	return strings.Join(words, "_") + formats[kind].extension
}

// maxMovesInName keeps a name within what file systems take.
const maxMovesInName = 30

func exportPath(h *Host, target solution.Target, extension string) string {
	return filepath.Join(h.Prefs.UsualFolder(), fileName(target)+extension)
}
