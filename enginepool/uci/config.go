package uci

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"lastpiece/enginepool"
)

// The values of Config.Engine that are not a path.
const (
	Auto = "auto"
	None = "none"
)

const (
	defaultHash  enginepool.Bytes = 64 << 20
	basePatience                  = 5 * time.Second
	// hashPerSecond is how fast a slow machine clears a hash table, during which an engine answers nothing.
	hashPerSecond   enginepool.Bytes = 128 << 20
	maxSettingBytes                  = 4096
)

// ownOptions are set by the pool for each search, or would change what an engine's output means.
var ownOptions = []string{"uci_variant", "uci_chess960", "multipv", "threads", "ponder", "protocol"}

// Config describes a pool. The zero Config finds an engine by itself.
type Config struct {
	// Engine is Auto (or empty), None, or the path or name of a program.
	Engine string
	// Folder, with Auto, is searched first and watched. Every program in it is tried as an engine.
	Folder string
	// Hash is the size of each process's hash table. Zero means 64 MiB.
	Hash enginepool.Bytes
	// Options are UCI options, by name in any letter case.
	Options map[string]string
	// NNUE is a network file, for engines that take one.
	NNUE string
	// Tables is a folder of the engine's own endgame tables, for engines that take one.
	Tables string
	// Patience is how long an engine may take to answer a command. Zero means 5 s, and more with a large hash table.
	Patience time.Duration
	// Notify, when set, is told in one line of anything that the user should know. Any goroutine may call it.
	Notify func(message string)
}

// checked refuses settings that cannot work, and fills in defaults.
func (c Config) checked() (Config, error) {
	if c.Hash == 0 {
		c.Hash = defaultHash
	}
	if c.Notify == nil {
		c.Notify = func(string) {}
	}
	c.Options = maps.Clone(c.Options)
	for name, value := range c.Options {
		if slices.Contains(ownOptions, optionKey(name)) {
			return c, fmt.Errorf("engine option %q is set by Lastpiece itself", name)
		}
		if err := checkText(name + value); err != nil {
			return c, fmt.Errorf("engine option %.40q: %w", name, err)
		}
		if mebibytes, err := strconv.ParseUint(strings.TrimSpace(value), 10, 32); err == nil && optionKey(name) == "hash" {
			c.Hash = enginepool.Bytes(mebibytes << 20)
		}
	}
	if c.Patience == 0 {
		c.Patience = basePatience + time.Duration(c.Hash/hashPerSecond)*time.Second
	}
	var err error
	if c.NNUE, err = checkedPath(c.NNUE); err != nil {
		return c, fmt.Errorf("NNUE file: %w", err)
	}
	if c.Tables, err = checkedPath(c.Tables); err != nil {
		return c, fmt.Errorf("engine's tables folder: %w", err)
	}
	return c, nil
}

// checkedPath makes a path absolute, since an engine runs in its own folder.
func checkedPath(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := checkText(path); err != nil {
		return "", err
	}
	_, err = os.Stat(path)
	return path, err
}

// checkText refuses what could end a command and begin another: UCI has no way to quote.
func checkText(text string) error {
	if len(text) > maxSettingBytes {
		return fmt.Errorf("longer than the limit of %d bytes", maxSettingBytes)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }) {
		return fmt.Errorf("%.80q holds a line break or another control character", text)
	}
	return nil
}

// label names the settings that change an engine's judgement, so that analyses made with others are told apart.
func (c Config) label() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		parts = append(parts, name+"="+c.Options[name])
	}
	for _, path := range []string{c.NNUE, c.Tables} {
		if path != "" {
			parts = append(parts, filepath.Base(path))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
