package desktop

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"lastpiece/app/desktop/style"
	"lastpiece/app/means"
	"lastpiece/app/phrase"
	"lastpiece/solverctl"
)

// A settingsForm is the controls of the settings dialog. An empty entry stands for its default.
type settingsForm struct {
	shade choice[style.Shade]
	scale choice[float32]

	threads, memory, patience   *field
	engine, engineOptions, nnue *field
	tables, inbox               *field
	preset                      *widget.Select
	build                       *widget.Check
}

func (w *window) newSettingsForm() *settingsForm {
	s, defaults := w.settings, w.options.defaults
	f := &settingsForm{
		shade:    newChoice(s.Theme, shadeName, style.System, style.Light, style.Dark),
		scale:    newChoice(cmp.Or(s.Scale, 1), scaleName, 0.8, 1, 1.25, 1.5, 2),
		threads:  w.newField("", fmt.Sprintf("every core (%d)", defaults.Threads)),
		memory:   w.newField("", humanize.IBytes(uint64(solverctl.DefaultMemory))),
		patience: w.newField(phrase.Nodes(s.Patience), phrase.Nodes(solverctl.DefaultPatience)+" nodes without progress"),
		engine:   w.newField(s.Engine, "auto (or none, or the file of a UCI engine)"),
		nnue:     w.newField(s.NNUE, "none"),
		tables:   w.newField(s.Tablebase, "in the data folder (or none, or another folder)"),
		inbox:    w.newField(s.Inbox, "in the data folder (or none, or another folder)"),
		preset:   &widget.Select{Options: solverctl.Presets(defaults.PresetFolder), Selected: cmp.Or(s.Preset, solverctl.DefaultPreset)},
		build:    &widget.Check{Text: "Build missing tables in the background", Checked: s.BuildTables},
	}
	if s.Threads > 0 {
		f.threads.Text = strconv.Itoa(s.Threads)
	}
	if s.Memory > 0 {
		f.memory.Text = humanize.IBytes(uint64(s.Memory))
	}
	var options []string
	for _, name := range slices.Sorted(maps.Keys(s.EngineOptions)) {
		options = append(options, name+"="+s.EngineOptions[name])
	}
	f.engineOptions = w.newField(strings.Join(options, ", "), "Name=value, Name=value")
	return f
}

func shadeName(shade style.Shade) string { return strings.TrimSuffix(sentence(string(shade)), ".") }

func scaleName(scale float32) string { return fmt.Sprintf("%.0f%%", 100*scale) }

func (w *window) showSettings() {
	defaults := w.options.defaults
	f := w.newSettingsForm()
	dataFolder := filepath.Dir(w.options.defaultDatabase)
	browse := func(entry *field, pick func(string, func(string))) fyne.CanvasObject {
		return container.NewBorder(nil, nil, nil, widget.NewButton("Choose…", func() { pick(dataFolder, entry.SetText) }), entry)
	}
	content := container.NewVBox(atLeast(600, 0, widget.NewForm(
		widget.NewFormItem("Theme", f.shade.radio), widget.NewFormItem("Scale", f.scale.radio),
		widget.NewFormItem("Threads", f.threads), widget.NewFormItem("Memory", f.memory),
		widget.NewFormItem("Review after", f.patience),
		widget.NewFormItem("Engine", browse(f.engine, w.pickFile)), widget.NewFormItem("Engine options", f.engineOptions),
		widget.NewFormItem("NNUE file", browse(f.nnue, w.pickFile)), widget.NewFormItem("Time budget", f.preset),
		widget.NewFormItem("Endgame tables", browse(f.tables, w.pickFolder)), widget.NewFormItem("", f.build),
		widget.NewFormItem("Inbox", browse(f.inbox, w.pickFolder)))))
	if o := w.options; o.Threads != 0 || o.Memory != 0 || o.Engine != "" || o.Tablebase != "" {
		content.Add(style.NewHint("What the command line gave outranks these settings until the next launch.", fyne.TextAlignLeading))
	}
	w.form("Settings", "Save", content, func() error {
		next := w.settings
		err := f.read(&next)
		if err == nil {
			err = next.means(Options{defaults: defaults}).CheckEngine()
		}
		if err == nil {
			w.applySettings(next)
		}
		return err
	})
}

// read checks what the user typed, and writes it into the settings.
func (f *settingsForm) read(s *settings) (err error) {
	if s.Threads, err = readAmount("threads", f.threads, means.ParseThreads); err != nil {
		return err
	}
	if s.Memory, err = readAmount("memory", f.memory, means.ParseMemory); err != nil {
		return err
	}
	if s.Patience, err = readAmount("review after", f.patience, means.ParsePatience); err != nil {
		return err
	}
	if s.EngineOptions, err = readEngineOptions(f.engineOptions.Text); err != nil {
		return err
	}
	s.Engine, s.NNUE, s.Tablebase = wordOrPath(f.engine.Text), cleanPath(f.nnue.Text), wordOrPath(f.tables.Text)
	s.Theme, s.Preset, s.BuildTables, s.Inbox = f.shade.value(), f.preset.Selected, f.build.Checked, wordOrPath(f.inbox.Text)
	if s.Preset == solverctl.DefaultPreset {
		s.Preset = ""
	}
	// A scale that was never chosen stays with the desktop's.
	if s.Scale != 0 || f.scale.value() != 1 {
		s.Scale = f.scale.value()
	}
	return nil
}

// readAmount gives zero for an empty field.
func readAmount[Amount ~int | ~int64 | ~uint64](name string, entry *field, parse func(string) (Amount, error)) (amount Amount, err error) {
	if text := strings.TrimSpace(entry.Text); text != "" {
		if amount, err = parse(text); err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
	}
	return amount, nil
}

func readEngineOptions(text string) (options map[string]string, err error) {
	for option := range strings.SplitSeq(text, ",") {
		if option = strings.TrimSpace(option); option == "" {
			continue
		}
		if options, err = means.AddEngineOption(options, option); err != nil {
			return nil, fmt.Errorf("engine options: %q: %w", option, err)
		}
	}
	return options, nil
}

func wordOrPath(text string) string {
	text = cleanPath(text)
	if word := strings.ToLower(text); word == autoEngine || word == none {
		return word
	}
	return text
}

// applySettings opens the file again if the means have changed. The jobs go on with the new ones.
func (w *window) applySettings(next settings) {
	old := w.settings
	w.settings = next
	w.keepSettings()
	if old.Theme != next.Theme || old.Scale != next.Scale {
		w.applyLook()
	}
	if !reflect.DeepEqual(old.means(w.options), next.means(w.options)) {
		w.open(cmp.Or(w.session.path, w.opener.wanted))
	}
	if old.Inbox != next.Inbox {
		w.inbox.restart()
	}
	w.tables.steer()
}
