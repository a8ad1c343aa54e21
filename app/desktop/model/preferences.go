package model

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"lastpiece/app/options"
	"lastpiece/enginepool"
	"lastpiece/solverctl/job"
)

// Options say what the window opens.
type Options struct {
	// These are the command line's flags. A zero value leaves the choice to the saved settings.
	Database  string
	Tablebase string
	Engine    string
	Threads   int
	Memory    enginepool.Bytes

	Version string

	// DefaultDatabase is opened when no other file is given or remembered. The settings are saved beside it.
	DefaultDatabase string
	// Defaults hold where neither a flag nor a setting says otherwise.
	Defaults job.Options
	// Guides are those that come with the program.
	Guides fs.FS
}

// Preferences are the saved settings, and the flags that outrank them.
type Preferences struct {
	m        *Model
	Options  Options
	Settings Settings
	// unread is why the saved settings could not be read. They are then not overwritten.
	unread error
	// Changed fires when a setting has that a menu or the theme shows.
	Changed Signal
}

func newPreferences(m *Model, given Options) *Preferences {
	given.Defaults.Threads = options.ReserveProcessors()
	p := &Preferences{m: m, Options: given}
	p.Settings, p.unread = loadSettings(settingsPath(given))
	return p
}

// RunOptions are those that a file is opened with.
func (p *Preferences) RunOptions() job.Options { return p.Settings.RunOptions(p.Options) }

func (p *Preferences) save() error {
	if p.unread != nil {
		return nil //nolint:nilerr // It was reported at launch, and the file is left for the user to mend.
	}
	if p.m.File.Session.Bench != nil {
		p.Settings.Place = p.m.Nav.Cursor.place(p.m.Nav.Bottom)
	}
	return p.Settings.save(settingsPath(p.Options))
}

// Keep saves the settings now.
func (p *Preferences) Keep() {
	if err := p.save(); err != nil {
		p.m.Notices.warn("Cannot save the settings: " + err.Error())
	}
}

// Toggle flips one of the settings.
func (p *Preferences) Toggle(setting *bool) {
	*setting = !*setting
	p.Keep()
	p.Changed.Fire()
	p.m.Nav.Changed.Fire()
}

// Apply opens the file again if its options have changed. The runs go on with the new ones.
func (p *Preferences) Apply(next Settings) {
	old := p.Settings
	p.Settings = next
	p.Keep()
	p.Changed.Fire()
	if !reflect.DeepEqual(old.RunOptions(p.Options), p.RunOptions()) {
		p.m.File.Open(cmp.Or(p.m.File.Session.Path, p.m.File.wanted))
	}
	if old.Inbox != next.Inbox {
		p.m.Inbox.restart()
	}
	p.m.Builder.update()
}

// UsualFolder is that of the last export, or at first the user's home.
func (p *Preferences) UsualFolder() string {
	folder := p.Settings.ExportFolder
	if home, err := os.UserHomeDir(); folder == "" && err == nil {
		folder = home
	}
	return folder
}

func (p *Preferences) Saved(path string) {
	p.Settings.ExportFolder = filepath.Dir(path)
	p.m.Notices.Say("Saved " + path)
}
