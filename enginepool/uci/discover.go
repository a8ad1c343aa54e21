package uci

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// engineNames are what a program's name must hold to be tried outside the engines folder, the likeliest first.
// Multi-Variant Stockfish is usually installed as plain "stockfish".
var engineNames = []string{"fairy-stockfish", "stockfish"}

// A file is one version of a program. A new version of an engine that was set aside gets a new chance.
type file struct {
	path     string
	size     int64
	modified int64
}

// discover lists the engines to try, in order, and those in the folder that lack only the right to run.
func discover(folder string) (programs []file, notExecutable []string) {
	own, notExecutable := programsIn(folder, "")
	for _, name := range engineNames {
		for _, place := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), systemFolders) {
			// A relative entry in PATH would run whatever lies in the current folder.
			if filepath.IsAbs(place) {
				found, _ := programsIn(place, name)
				programs = append(programs, found...)
			}
		}
	}
	seen := map[string]bool{}
	programs = slices.DeleteFunc(programs, func(program file) bool {
		target, _ := filepath.EvalSymlinks(program.path)
		again := seen[target]
		seen[target] = true
		return again
	})
	return append(own, programs...), notExecutable
}

func programsIn(folder, namePart string) (programs []file, notExecutable []string) {
	entries, _ := os.ReadDir(folder) // A folder that cannot be read holds no engine.
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(folder, entry.Name())
		if !strings.Contains(name, namePart) || strings.HasPrefix(name, ".") {
			continue
		}
		switch stat, err := os.Stat(path); {
		case err != nil || !stat.Mode().IsRegular():
		case isProgram(stat):
			programs = append(programs, file{path, stat.Size(), stat.ModTime().UnixNano()})
		case strings.Contains(name, "stockfish") && filepath.Ext(name) == "":
			notExecutable = append(notExecutable, path)
		}
	}
	return programs, notExecutable
}
