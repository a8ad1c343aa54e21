package desktop

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"lastpiece/board"
	"lastpiece/solverctl"
)

var unsafeInName = regexp.MustCompile(`[^\pL\pN]+`)

func fileName(target solverctl.Target) string {
	name := target.Solution
	if len(target.Line.Moves) > 0 {
		name = lineTail(target.Line)
	}
	if name = strings.Trim(unsafeInName.ReplaceAllString(name, "-"), "-"); name == "" {
		return "solution"
	}
	return name
}

// suggestedName gives a book its opening's moves, since only its name says where it starts.
func suggestedName(target solverctl.Target, format solverctl.Format) string {
	position := target.Line.Start
	if format != solverctl.Book || position != board.Start(board.Antichess) || len(target.Line.Moves) == 0 || len(target.Line.Moves) > maxMovesInName {
		return fileName(target) + formats[format].extension
	}
	words := make([]string, len(target.Line.Moves))
	for i, move := range target.Line.Moves {
		words[i] = position.SAN(move)
		position.Play(move)
	}
	return strings.Join(words, "_") + formats[format].extension
}

// maxMovesInName keeps a name within what file systems take.
const maxMovesInName = 30

// usualFolder is that of the last export, or at first the user's home.
func (w *window) usualFolder() string {
	folder := w.settings.ExportFolder
	if home, err := os.UserHomeDir(); folder == "" && err == nil {
		folder = home
	}
	return folder
}

func (w *window) exportPath(target solverctl.Target, extension string) string {
	return filepath.Join(w.usualFolder(), fileName(target)+extension)
}
