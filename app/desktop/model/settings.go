package model

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/natefinch/atomic"

	"lastpiece/app/options"
	"lastpiece/app/userdata"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/job"
)

const (
	SettingsFile = "window.toml"
	maxRecent    = 8
	// maxSettingsBytes has room for some 100,000 mistakes in practice.
	maxSettingsBytes = 16 << 20

	defaultWidth, defaultHeight, maxWindowSide = 1280, 720, 8192
	minScale, maxScale                         = 0.5, 4

	// None turns the engine, the tables or the inbox off, as on the command line.
	None       = userdata.NoTablebase
	AutoEngine = uci.Auto
)

// A Shade chooses between the themes. Its values are stored in the settings.
type Shade string

// The shades.
const (
	System Shade = "system"
	Light  Shade = "light"
	Dark   Shade = "dark"
)

// Settings are what the window remembers. A zero value stands for the default.
type Settings struct {
	Theme Shade   `toml:"theme"`
	Scale float32 `toml:"scale,omitzero"`

	Threads       int               `toml:"threads,omitzero"`
	Memory        enginepool.Bytes  `toml:"memory,omitzero"`
	Engine        string            `toml:"engine,omitempty"`
	Preset        string            `toml:"preset,omitempty"`
	Tablebase     string            `toml:"tablebase,omitempty"`
	Inbox         string            `toml:"inbox,omitempty"`
	WorkerAddress string            `toml:"worker_address,omitempty"`
	NNUE          string            `toml:"nnue,omitempty"`
	EngineOptions map[string]string `toml:"engine_options,omitempty"`
	Patience      proof.Nodes       `toml:"patience,omitzero"`

	BuildTables  bool `toml:"build_tables"`
	ShortenAfter bool `toml:"shorten_after_solving"`
	UpperLevel   bool `toml:"upper_level"`
	Arrows       bool `toml:"arrows"`
	FollowGuide  bool `toml:"follow_guide"`
	JudgeMoves   bool `toml:"judge_moves"`

	// ShippedGuides is set while our guides to 1.e3 are open.
	ShippedGuides bool `toml:"shipped_guides,omitempty"`

	// Welcomed is set once the first launch has started on its openings.
	Welcomed     bool     `toml:"welcomed"`
	Recent       []string `toml:"recent"`
	Guide        string   `toml:"guide,omitempty"`
	ExportFolder string   `toml:"export_folder,omitempty"`
	Width        float32  `toml:"width"`
	Height       float32  `toml:"height"`
	Place        place    `toml:"place"`
	Missed       Misses   `toml:"missed"`
	Mistakes     []place  `toml:"mistakes,omitempty"`
}

// A place is where the board stood.
type place struct {
	Solution string `toml:"solution"`
	Variant  string `toml:"variant"`
	FEN      string `toml:"fen"`
	Moves    string `toml:"moves"`
	Ply      int    `toml:"ply"`
	Winner   string `toml:"winner"`
	Bottom   string `toml:"bottom"`
}

func settingsPath(options Options) string {
	return filepath.Join(filepath.Dir(options.DefaultDatabase), SettingsFile)
}

// loadSettings gives the defaults for whatever it cannot read.
func loadSettings(path string) (Settings, error) {
	loaded := Settings{
		Theme: System, BuildTables: true, ShortenAfter: true, Arrows: true, FollowGuide: true, JudgeMoves: true,
		Width: defaultWidth, Height: defaultHeight, Missed: Misses{},
	}
	if file, err := os.Stat(path); err == nil && file.Size() > maxSettingsBytes {
		return loaded, fmt.Errorf("%s is larger than %d MiB", path, maxSettingsBytes>>20)
	}
	if _, err := toml.DecodeFile(path, &loaded); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return loaded, fmt.Errorf("%s: %w", path, err)
	}
	// The file may have been edited by hand, and the window must still come up so that it can be put right.
	loaded.Theme = Shade(strings.ToLower(string(loaded.Theme)))
	if loaded.Theme != Light && loaded.Theme != Dark {
		loaded.Theme = System
	}
	if usable := loaded.Scale >= minScale && loaded.Scale <= maxScale; !usable {
		loaded.Scale = 0
	}
	if usable := min(loaded.Width, loaded.Height) > 0 && max(loaded.Width, loaded.Height) <= maxWindowSide; !usable {
		loaded.Width, loaded.Height = defaultWidth, defaultHeight
	}
	loaded.Threads, loaded.Memory = options.Threads.OrZero(loaded.Threads), options.Memory.OrZero(loaded.Memory)
	loaded.Patience = options.Patience.OrZero(loaded.Patience)
	return loaded, nil
}

func (s *Settings) save(path string) error {
	text, err := toml.Marshal(s)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(text))
}

func (s *Settings) remember(file string) {
	others := slices.DeleteFunc(s.Recent, func(recent string) bool { return recent == file })
	s.Recent = append([]string{file}, others[:min(len(others), maxRecent-1)]...)
}

// RunOptions lets a flag outrank a setting, and a setting the default.
func (s *Settings) RunOptions(options Options) job.Options {
	chosen := options.Defaults
	chosen.Threads = cmp.Or(options.Threads, s.Threads, chosen.Threads)
	chosen.Memory = cmp.Or(options.Memory, s.Memory, chosen.Memory)
	chosen.Engine = cmp.Or(options.Engine, s.Engine, chosen.Engine)
	chosen.Preset, chosen.NNUE, chosen.EngineOptions = s.Preset, s.NNUE, s.EngineOptions
	chosen.Tablebase = cmp.Or(options.Tablebase, s.Tablebase, chosen.Tablebase)
	if chosen.Tablebase == None {
		chosen.Tablebase = ""
	}
	return chosen
}
