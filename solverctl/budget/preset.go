// Package budget decides how long an engine searches one position, and how far its mates are believed.
//
// The rules are pure functions of a preset and the engine's reports. They count nodes, never seconds.
package budget

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool/uci"
)

// Standard names the preset that is used unless the user chooses another.
const Standard = "standard"

const (
	suffix = ".toml"
	// maxFileBytes is some fifty times the size of a fully commented preset.
	maxFileBytes = 64 << 10
	// maxNodes leaves room to extend and deepen a search without overflow. It is weeks of an engine's time.
	maxNodes = 1e12
)

//go:embed presets/*.toml
var builtIn embed.FS

// A Preset holds the figures of the rules. The standard preset's file explains each.
type Preset struct {
	ProverNodes proof.Nodes    `toml:"prover_nodes"`
	Follow      uci.Centipawns `toml:"follow_centipawns"`

	Nodes     proof.Nodes `toml:"nodes"`
	Extension float64     `toml:"extension"`

	WideLines   int     `toml:"wide_lines"`
	WideShare   float64 `toml:"wide_share"`
	NarrowLines int     `toml:"narrow_lines"`
	NarrowShare float64 `toml:"narrow_share"`

	Progress    uci.Centipawns `toml:"progress_centipawns"`
	StallGrowth float64        `toml:"stall_growth"`
	StallDepths uci.Depth      `toml:"stall_depths"`
	Promising   uci.Centipawns `toml:"promising_centipawns"`

	OnlyMoveLead  uci.Centipawns `toml:"only_move_centipawns"`
	OnlyMoveDepth uci.Depth      `toml:"only_move_depth"`

	LongestClaim uci.MateMoves `toml:"longest_claim"`
	DepthPerMove float64       `toml:"depth_per_move"`
}

// Default is the built-in standard preset.
func Default() Preset {
	var preset Preset
	if _, err := toml.DecodeFS(builtIn, "presets/"+Standard+suffix, &preset); err != nil {
		panic(err) // The file is part of the program.
	}
	return preset
}

// Names lists the built-in presets and those in the user's folder.
func Names(folder string) []string {
	entries, _ := builtIn.ReadDir("presets")
	own, _ := os.ReadDir(folder) // The folder need not exist.
	var names []string
	for _, entry := range slices.Concat(entries, own) {
		if name, isPreset := strings.CutSuffix(entry.Name(), suffix); isPreset {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Load reads a preset. The name is that of a TOML file, or of a preset in folder, or of a built-in one; empty means
// Standard. A file in folder changes the built-in preset of its name, and any other changes the standard one.
func Load(folder, name string) (Preset, error) {
	preset := Default()
	if strings.EqualFold(filepath.Ext(name), suffix) {
		err := preset.readFile(name)
		return preset, err
	}
	if name = strings.TrimSpace(name); name == "" {
		name = Standard
	}
	names := Names(folder)
	at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if at < 0 {
		return preset, fmt.Errorf("no budget preset is named %q: choose from %s, or give a %s file",
			name, strings.Join(names, ", "), suffix)
	}
	file := names[at] + suffix
	_, err := toml.DecodeFS(builtIn, "presets/"+file, &preset)
	if folder != "" && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		err = preset.readFile(filepath.Join(folder, file))
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil // The name is listed, so the other of the two files exists.
	}
	return preset, err
}

func (p *Preset) readFile(path string) error {
	file, err := db.OpenFile(path)
	if err != nil {
		return fmt.Errorf("budget preset: %w", err)
	}
	defer func() { _ = file.Close() }()
	if err := p.read(file); err != nil {
		return fmt.Errorf("budget preset %s: %w", path, err)
	}
	return nil
}

func (p *Preset) read(source io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if err != nil {
		return err
	}
	if len(text) > maxFileBytes {
		return fmt.Errorf("larger than the limit of %d bytes", maxFileBytes)
	}
	read, err := toml.Decode(string(text), p)
	if err != nil {
		return err
	}
	if unknown := read.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("%q is not a key of a preset", unknown[0].String())
	}
	return p.check()
}

func (p *Preset) check() error {
	for _, field := range []struct {
		key              string
		value, low, high float64
	}{
		{"prover_nodes", float64(p.ProverNodes), 0, maxNodes},
		{"follow_centipawns", float64(p.Follow), -100_000, 100_000},
		{"nodes", float64(p.Nodes), 1000, maxNodes},
		{"extension", p.Extension, 1, 100},
		{"wide_lines", float64(p.WideLines), 1, 256},
		{"wide_share", p.WideShare, 0, 1},
		{"narrow_lines", float64(p.NarrowLines), 1, 256},
		{"narrow_share", p.NarrowShare, 0, 1},
		{"progress_centipawns", float64(p.Progress), 1, 100_000},
		{"stall_growth", p.StallGrowth, 1, 1e6},
		{"stall_depths", float64(p.StallDepths), 1, 1000},
		{"promising_centipawns", float64(p.Promising), -100_000, 100_000},
		{"only_move_centipawns", float64(p.OnlyMoveLead), 0, 100_000},
		{"only_move_depth", float64(p.OnlyMoveDepth), 1, 1000},
		{"longest_claim", float64(p.LongestClaim), 0, 1000},
		{"depth_per_move", p.DepthPerMove, 0, 100},
	} {
		if within := field.value >= field.low && field.value <= field.high; !within {
			return fmt.Errorf("%s must be from %.0f to %.0f", field.key, field.low, field.high)
		}
	}
	return nil
}

// Text is the preset as a file with every key, under the standard preset's comments.
func (p Preset) Text() (string, error) {
	values, err := toml.Marshal(p)
	if err != nil {
		return "", err
	}
	text, err := builtIn.ReadFile("presets/" + Standard + suffix)
	for line := range strings.Lines(string(values)) {
		key, _, _ := strings.Cut(line, " ")
		text = regexp.MustCompile(`(?m)^`+key+` .*\n`).ReplaceAllLiteral(text, []byte(line))
	}
	return string(text), err
}
