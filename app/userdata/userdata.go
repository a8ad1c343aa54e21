// Package userdata knows where a user's files are kept by default, for the window and the commands alike.
// It creates nothing.
package userdata

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"lastpiece/solverctl/job"
)

// NoTablebase is the word that a user gives in place of a folder, to work without endgame tables.
const NoTablebase = "none"

// Folder is the user's data folder. It fails only for an account without a home.
func Folder() (string, error) {
	base, err := baseFolder()
	if err != nil {
		return "", fmt.Errorf("cannot find your data folder: %w", err)
	}
	return filepath.Join(base, "lastpiece"), nil
}

func baseFolder() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%: gigabytes of tables must not roam with the profile
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	}
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return base, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// Database is the file that the user chose, or the default one when the choice is empty.
func Database(chosen string) (string, error) {
	if chosen != "" {
		return chosen, nil
	}
	folder, err := Folder()
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, "solutions.db"), nil
}

// Options has the folders of tables, engines and presets filled in. The user's choice of tablebase is a folder,
// NoTablebase, or empty for the default. With no data folder the defaults are left out.
func Options(tablebase string) job.Options {
	var options job.Options
	if folder, err := Folder(); err == nil {
		options.Tablebase = filepath.Join(folder, "tablebase")
		options.EngineFolder = filepath.Join(folder, "engines")
		options.PresetFolder = filepath.Join(folder, "presets")
	}
	switch strings.ToLower(tablebase) {
	case "":
	case NoTablebase:
		options.Tablebase = ""
	default:
		options.Tablebase = tablebase
	}
	return options
}
